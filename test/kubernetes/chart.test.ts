import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { scratchDir } from "../harness/index.ts";
import { has } from "../tools/programs.ts";
import { CHART, EXTRAS, helm, objectOf, render, VALUES } from "./helm.ts";

const ALERTS = readFileSync("grafana/prometheus/alerts.yaml", "utf8");

const podOf = (objects, name) => objectOf(objects, "StatefulSet", `sexton-${name}`).spec.template.spec;
const variablesOf = ({ env }) =>
  Object.fromEntries(env.map(({ name, value, valueFrom }) => [name, value ?? valueFrom.secretKeyRef]));

describe.skipIf(!has("helm"))("the chart", () => {
  const world = (entry) => ({ worlds: [{ id: "alder", ...entry }] });
  test.for([
    [{ worlds: [] }, "worlds is empty"],
    [
      { worlds: [{ id: "alder" }, { id: "Alder", name: "two" }] },
      'worlds[1] has the id "Alder", which is taken by worlds[0]',
    ],
    [{ worlds: [{ id: "alder" }, { id: "two", name: "alder" }] }, 'worlds[1] has the name "alder", which is taken'],
    [{ worlds: [{ name: "alder" }] }, /missing property 'id'|id is required/],
    [world({ id: "console" }), "taken by the console"],
    [world({ id: "EU_2" }), `"EU_2" can't name a Kubernetes object. Give the entry a \`name\``],
    [world({ id: "eu/2", name: "eu" }), /worlds.0.id.*match pattern/],
    [world({ id: "a".repeat(46) }), "longer than a StatefulSet's 52 characters"],
    [world({ storge: {} }), /storge.* not allowed/],
    [world({ storage: { size: "100GB" } }), /storage.size.*match pattern/],
    [world({ tokensSecret: "" }), "worlds[0] has no tokensSecret"],
    [world({ env: { SEXTON_GAME_TOKEN: "in the open" } }), "Secrets are given by name"],
    [{ console: { env: { SEXTON_OIDC_CLIENT_SECRET: "in the open" } } }, "console.oidcSecret"],
    [{ console: { env: { SEXTON_PORT: 80 } } }, "SEXTON_PORT doesn't belong in env"],
    [{ image: { repository: "sexton:1.0" } }, /image.repository.*match pattern/],
    [{ replica: { url: "" } }, /replica.credentialsSecret is empty.*\n.*replica.url is empty/],
    [{ replica: { url: "https://bucket" } }, /replica.url.*match pattern/],
    [{ ingress: EXTRAS.ingress }, "the Ingress could not reach the console"],
    [{ serviceMonitor: { enabled: true } }, "Prometheus could scrape nothing"],
  ])("refuses %j", async ([values, cause]) => {
    await expect(render(values)).rejects.toThrow(cause);
  });

  test("passes Helm's lint, and accepts the manual's example", async () => {
    await helm(["lint", "--strict", CHART], { ...VALUES, ...EXTRAS });
    const examples = [...readFileSync("docs/kubernetes.md", "utf8").matchAll(/```yaml\n(.*?)```/gs)];
    expect(examples).not.toEqual([]);
    for (const [, example] of examples) await render(parse(example));
  });

  test("an entry overrides the defaults, also with nothing, and leaves the other worlds theirs", async () => {
    const objects = await render({
      worldDefaults: {
        tokensSecret: "tokens",
        redisSecret: "redis",
        env: { SEXTON_SEED: 12_000_000, SEXTON_ALLOW_FAULTS: true },
        manifests: { volume: { configMap: { name: "game" } } },
      },
      worlds: [
        {
          id: "301",
          redisSecret: "",
          env: { SEXTON_ALLOW_FAULTS: false },
          manifests: { volume: { persistentVolumeClaim: { claimName: "beta" } }, path: "/manifests/v2" },
        },
        { id: "no" },
      ],
    });
    const [own, plain] = [podOf(objects, "301"), podOf(objects, "no")];
    expect(own.volumes).toContainEqual({ name: "manifests", persistentVolumeClaim: { claimName: "beta" } });
    expect(variablesOf(own.containers[0])).not.toHaveProperty("REDIS_URL");
    expect(variablesOf(own.containers[0])).toMatchObject({
      SEXTON_WORLD: "301",
      SEXTON_SEED: "12000000",
      SEXTON_ALLOW_FAULTS: "false",
      SEXTON_MANIFESTS: "/manifests/v2",
    });
    expect(variablesOf(plain.containers[0])).toMatchObject({
      SEXTON_WORLD: "no",
      SEXTON_ALLOW_FAULTS: "true",
      SEXTON_MANIFESTS: "/manifests",
      REDIS_URL: { name: "redis", key: "REDIS_URL" },
    });
  });

  test("the console gets the client secret of single sign-on by reference", async () => {
    const [console] = podOf(await render({ console: { oidcSecret: "sign-on" } }), "console").containers;
    expect(variablesOf(console).SEXTON_OIDC_CLIENT_SECRET).toEqual({
      name: "sign-on",
      key: "SEXTON_OIDC_CLIENT_SECRET",
    });
  });

  test("each container has only the secrets that it uses", async () => {
    const objects = await render({});
    const secretsIn = ({ initContainers, containers }) =>
      [...initContainers, ...containers].map(({ name, env }) =>
        [name, ...env.filter(({ valueFrom }) => valueFrom).map(({ name }) => name)].join(" "),
      );
    const [restore, replica] = ["restore", "replica"].map((name) => `${name} AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY`);
    expect(secretsIn(podOf(objects, "console"))).toEqual([restore, "console SEXTON_STAFF_TOKEN", replica]);
    expect(secretsIn(podOf(objects, "alder"))).toEqual([
      restore,
      "worker SEXTON_GAME_TOKEN SEXTON_STAFF_TOKEN",
      "reader SEXTON_STAFF_TOKEN",
      replica,
    ]);
  });

  test("with replicas off, nothing mentions one", async () => {
    const pod = podOf(await render({ replica: { enabled: false } }), "alder");
    expect(pod.containers.map(({ name }) => name)).toEqual(["worker", "reader"]);
    expect(JSON.stringify(pod)).not.toMatch(/replica|AWS/i);
  });

  test("each port is open only to those who use it, and an empty list opens none", async () => {
    const rulesOf = (objects, name) =>
      (objectOf(objects, "NetworkPolicy", `sexton-${name}`).spec.ingress ?? []).map(({ from, ports }) => [
        JSON.stringify(from).match(/console|game-server|monitoring|ingress/)?.[0],
        ...ports.map(({ port }) => port),
      ]);
    const open = await render(EXTRAS);
    expect(rulesOf(open, "world")).toEqual([
      ["console", 4600, 4601],
      ["game-server", 4600],
      ["monitoring", 4600, 4602],
    ]);
    expect(rulesOf(open, "console")).toEqual([
      ["ingress", 3000],
      ["monitoring", 3000, 4602],
    ]);
    const closed = await render({ networkPolicy: { gameServers: [] } });
    expect([...rulesOf(closed, "world"), ...rulesOf(closed, "console")]).toEqual([["console", 4600, 4601]]);
  });

  test("once packaged, it has the repository's alerts, and scrapes each job that they name", async () => {
    const dir = scratchDir();
    await helm(["package", CHART, "--destination", dir, "--version", "1.0.0"]);
    const runbookUrl = "https://example.com/runbook";
    const values = { ...EXTRAS, prometheusRule: { enabled: true, runbookUrl } };
    const objects = await render(values, join(dir, "sexton-1.0.0.tgz"));
    expect(objectOf(objects, "PrometheusRule", "sexton").spec).toEqual(
      parse(ALERTS.replaceAll("docs/runbook.md", runbookUrl)),
    );
    const { endpoints } = objectOf(objects, "ServiceMonitor", "sexton").spec;
    expect(endpoints.map(({ relabelings }) => relabelings[0].replacement)).toEqual(
      expect.arrayContaining(ALERTS.match(/(?<=job=")[^"]+/g)),
    );
  });
});

test("the chart's default image is this release", () => {
  const { appVersion } = parse(readFileSync(join(CHART, "Chart.yaml"), "utf8"));
  expect(appVersion).toBe(JSON.parse(readFileSync("package.json", "utf8")).version);
});
