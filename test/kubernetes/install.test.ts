// One release on a real API server. Each test goes on from the one before.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { scratchDir, until } from "../harness/index.ts";
import { has } from "../tools/programs.ts";
import { CONTROL_PLANE, ControlPlane } from "./control-plane.ts";
import { CHART, EXTRAS, helm, VALUES } from "./helm.ts";

const SETS = "/apis/apps/v1/namespaces/game/statefulsets";
const PODS = "/api/v1/namespaces/game/pods";
const CLAIMS = "/api/v1/namespaces/game/persistentvolumeclaims";

const alder = { id: "alder", storage: { size: "1024Gi" } };
const birch = { id: "birch", manifests: { volume: { configMap: { name: "manifests" } } } };
const cedar = { id: "Cedar_3", name: "cedar", tokensSecret: "cedar-tokens", maintenance: true };

/** Stands in for one of the Prometheus Operator's, and checks no field. */
const definitionOf = (kind, plural = `${kind.toLowerCase()}s`) => ({
  metadata: { name: `${plural}.monitoring.coreos.com` },
  spec: {
    group: "monitoring.coreos.com",
    scope: "Namespaced",
    names: { kind, plural },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
      },
    ],
  },
});

describe.skipIf(!has("helm", ...CONTROL_PLANE))("on a real API server", () => {
  const cluster = new ControlPlane();
  afterAll(() => cluster.stop());
  beforeAll(async () => {
    await cluster.start();
    for (const kind of ["ServiceMonitor", "PrometheusRule"]) {
      await cluster.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definitionOf(kind));
    }
    const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
    await cluster.call("POST", "/api/v1/namespaces", { metadata: { name: "game", labels } });
  });

  const release = (args, values?) => helm([...args, "--namespace", "game"], values, cluster.kubeconfig);
  const deploy = (worlds, chart = CHART) =>
    release(["upgrade", "--install", "sexton", chart], { ...VALUES, ...EXTRAS, worlds });
  const list = async (path) => (await cluster.call("GET", path)).items;
  const names = async (path) => (await list(path)).map(({ metadata }) => metadata.name);

  /** Once each StatefulSet has its current pod and no other is left: all that would show a restart, by its name. */
  const settled = () =>
    until("the pods", async () => {
      const [sets, pods] = [await list(SETS), await list(PODS)];
      const states = {};
      for (const { metadata, spec, status } of sets) {
        const pod = pods.find((pod) => pod.metadata.ownerReferences?.[0].uid === metadata.uid);
        if (status.observedGeneration !== metadata.generation) return undefined;
        if (!pod || pod.metadata.labels["controller-revision-hash"] !== status.updateRevision) return undefined;
        states[metadata.name] = { generation: metadata.generation, template: spec.template, pod: pod.metadata.uid };
      }
      return pods.length === sets.length ? states : undefined;
    });

  test("the chart installs, and its pods are admitted under the restricted standard", async () => {
    expect(await deploy([alder, birch])).toContain("alder: http://sexton-alder.game.svc:4600");
    expect(Object.keys(await settled())).toEqual(["sexton-alder", "sexton-birch", "sexton-console"]);
    expect(await names(CLAIMS)).toEqual(["data-sexton-alder-0", "data-sexton-birch-0", "data-sexton-console-0"]);
  });

  test("a new world restarts no other, and neither does a new version of the chart", async () => {
    const chart = scratchDir();
    cpSync(CHART, chart, { recursive: true, dereference: true });
    const file = join(chart, "Chart.yaml");
    writeFileSync(file, readFileSync(file, "utf8").replace(/^version: .*/m, "version: 99.0.0"));

    const before = await settled();
    await deploy([cedar, alder, birch], chart);
    const after = await settled();
    expect(after).toHaveProperty("sexton-cedar");
    for (const world of ["sexton-alder", "sexton-birch"]) expect(after[world]).toEqual(before[world]);
  });

  test("upgrading one world replaces its pod alone, even one that is not ready", async () => {
    const { "sexton-birch": old, ...others } = await settled();
    await deploy([cedar, alder, { ...birch, imageTag: "0.2.0" }]);
    const { "sexton-birch": upgraded, ...after } = await settled();
    expect(upgraded.pod).not.toBe(old.pod);
    expect(upgraded.template.spec.containers[0].image).toBe("registry.example.com/sexton:0.2.0");
    expect(after).toEqual(others);
  });

  test("a removed world keeps its volume, and has it again when it comes back", async () => {
    const claims = await list(CLAIMS);
    await deploy([cedar, alder]);
    const without = await settled();
    expect(without).not.toHaveProperty("sexton-birch");

    await deploy([cedar, alder, birch]);
    expect(await settled()).toEqual({ ...without, "sexton-birch": expect.anything() });
    expect(await list(CLAIMS)).toEqual(claims);
  });

  test("a new size is refused before anything changes, and taken once the StatefulSet is orphaned", async () => {
    const before = await settled();
    const larger = { ...birch, storage: { size: "200Gi" } };
    await expect(deploy([cedar, { ...alder, imageTag: "0.2.0" }, larger])).rejects.toThrow(
      /sexton-birch was made with the storage .*100Gi/,
    );
    expect(await settled()).toEqual(before);

    await cluster.call("DELETE", `${SETS}/sexton-birch?propagationPolicy=Orphan`);
    await until("the StatefulSet to go", async () => !(await names(SETS)).includes("sexton-birch"));
    await deploy([cedar, alder, larger]);
    expect((await settled())["sexton-birch"].pod).toBe(before["sexton-birch"].pod);
  });

  test("a wrong field in what the chart only passes on is rejected", async () => {
    const worlds = [{ id: "alder", tolerations: [{ efect: "NoSchedule" }] }];
    await expect(release(["install", "wrong", CHART], { ...VALUES, worlds })).rejects.toThrow(/efect/);
    expect(await names(SETS)).not.toContain("wrong-sexton-alder");
  });
});
