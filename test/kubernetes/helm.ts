import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { parseAllDocuments, stringify } from "yaml";
import { findProgram } from "../../scripts/steps/programs.mjs";
import { scratchDir } from "../harness/command.ts";

export const CHART = "charts/sexton";

/** The least that the chart accepts, with two worlds. */
export const VALUES = {
  image: { repository: "registry.example.com/sexton" },
  worlds: [{ id: "alder" }, { id: "birch" }],
  worldDefaults: { tokensSecret: "tokens" },
  replica: { url: "s3://replicas/game", credentialsSecret: "s3" },
};

const inNamespace = (name: string) => [{ namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": name } } }];

/** Turns on all that is optional. */
export const EXTRAS = {
  ingress: { enabled: true, host: "sexton.example.com", className: "traefik", tlsSecret: "tls" },
  serviceMonitor: { enabled: true },
  prometheusRule: { enabled: true },
  networkPolicy: {
    ingressController: inNamespace("ingress"),
    prometheus: inNamespace("monitoring"),
    egress: [{ ports: [{ port: 443 }] }],
  },
};

export interface KubeObject<Spec = unknown> {
  kind: string;
  metadata: { name: string };
  spec: Spec;
}

/** Runs Helm with none of the developer's settings, so that it knows of no cluster but `kubeconfig`'s. */
export async function helm(args: string[], values?: object, kubeconfig?: string): Promise<string> {
  const home = scratchDir();
  const file = join(home, "values.yaml");
  if (values) writeFileSync(file, stringify(values, { version: "1.1" }));
  const { stdout } = await promisify(execFile)(
    findProgram("helm") ?? "helm",
    values ? [...args, "--values", file] : args,
    { env: { HOME: home, KUBECONFIG: kubeconfig ?? join(home, "no-cluster") } },
  );
  return stdout;
}

/** The objects of the release `sexton`, in the namespace `game`. */
export async function render(values: object, chart = CHART): Promise<KubeObject[]> {
  const text = await helm(["template", "sexton", chart, "--namespace", "game"], { ...VALUES, ...values });
  // Kubernetes reads YAML 1.1, in which a bare `no` is false.
  return parseAllDocuments(text, { version: "1.1" }).map((document) => document.toJS());
}

export function objectOf<Found extends KubeObject>(objects: KubeObject[], kind: string, name: string): Found {
  const found = objects.find((object) => object.kind === kind && object.metadata.name === name);
  if (!found) throw new Error(`The chart has no ${kind} named ${name}`);
  return found as Found;
}
