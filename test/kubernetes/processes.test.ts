// The chart's containers, run as local processes. Each test goes on from the one before.
import { join } from "node:path";
import { createClient } from "@sexton/client";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { GAME_TOKEN, STAFF_TOKEN, scratchDir, unreachableRedis, until } from "../harness/index.ts";
import { has } from "../tools/programs.ts";
import { S3Server } from "../tools/s3-server.ts";
import { objectOf, render } from "./helm.ts";
import { LocalCluster } from "./local-cluster.ts";

const ADMIN = { name: "Ada", email: "ada@example.com", password: "a long password for tests" };
const CONSOLE = "http://sexton-console.game.svc:3000";

const holding = (kind, name, data) => ({ kind, metadata: { name }, data });
const tokens = (name, staff) => holding("Secret", name, { SEXTON_GAME_TOKEN: GAME_TOKEN, SEXTON_STAFF_TOKEN: staff });

describe.skipIf(!has("helm", "litestream", "weed"))("the chart's containers", () => {
  let s3: S3Server;
  let cluster: LocalCluster;
  let values = {};
  let cookie = "";

  beforeAll(async () => {
    s3 = await S3Server.start();
    const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, SEXTON_REPLICA_ENDPOINT: endpoint, ...imageEnv } = s3.env;
    const manifests = {
      volume: { configMap: { name: "game", items: [{ key: "relics", path: "items/relics.json" }] } },
    };
    values = {
      worlds: [{ id: "alder" }, { id: "Birch_2", name: "birch", tokensSecret: "birch-tokens", manifests }],
      worldDefaults: { tokensSecret: "tokens", redisSecret: "redis", env: { SEXTON_CLOCK: "manual" } },
      replica: { url: s3.url("game/"), endpoint, credentialsSecret: "s3" },
    };
    const given = [
      tokens("tokens", STAFF_TOKEN),
      tokens("birch-tokens", "the-new-staff-token,the-old-staff-token"),
      holding("Secret", "redis", { REDIS_URL: await unreachableRedis() }),
      holding("Secret", "s3", { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY }),
      holding("ConfigMap", "game", { relics: JSON.stringify([{ id: "relic" }]) }),
    ];
    cluster = new LocalCluster([...(await render(values)), ...given], imageEnv);
    await cluster.startAll();
  });
  afterAll(async () => {
    // Not left to SIGKILL, which Litestream would outlive.
    await Promise.all(cluster?.pods.map((pod) => cluster.stop(pod)) ?? []);
    await s3?.stop();
  });

  const birch = () =>
    createClient({ url: cluster.resolve("http://sexton-birch.game.svc:4600"), token: GAME_TOKEN, world: "Birch_2" });

  async function signIn(procedure, input) {
    const response = await fetch(cluster.resolve(`${CONSOLE}/api/trpc/session.${procedure}`), {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(input),
    });
    expect(response.status, await response.text()).toBe(200);
    cookie = response.headers
      .getSetCookie()
      .map((line) => line.split(";")[0])
      .join("; ");
  }

  /** Each world's tick as the console has it, and its fault if it has one. */
  async function worldsSeen() {
    const response = await fetch(cluster.resolve(`${CONSOLE}/api/trpc/world.all`), { headers: { cookie } });
    return (await response.json()).result.data;
  }

  test("a game reaches its world, which runs on the ConfigMap's manifests", async () => {
    await birch().send({ type: "player.join", playerId: "bo" });
    expect(await birch().send({ type: "item.grant", playerId: "bo", itemId: "relic", quantity: 1 })).toMatchObject({
      ok: true,
    });
  });

  test("the console's log has the first admin's link, and the console reaches both worlds", async () => {
    const { output } = cluster.processOf("sexton-console", "console");
    const [, token] = await until("the link", () => /setup\?token=(\S+)/.exec(output.stdout));
    await signIn("setUp", { ...ADMIN, token });
    await expect.poll(worldsSeen, { timeout: 60_000 }).toMatchObject([
      { worldId: "alder", tick: 0, fault: null },
      { worldId: "Birch_2", tick: 2, fault: null },
    ]);
  });

  test("every port that the ServiceMonitor names serves metrics", async () => {
    const monitored = await render({ serviceMonitor: { enabled: true }, networkPolicy: { enabled: false } });
    for (const { port: name } of objectOf(monitored, "ServiceMonitor", "sexton").spec.endpoints) {
      const service = name === "console" ? "sexton-console" : "sexton-alder";
      const { port } = objectOf(cluster.objects, "Service", service).spec.ports.find((port) => port.name === name);
      const response = await fetch(cluster.resolve(`http://${service}.game.svc:${port}/metrics`));
      expect(await response.text()).toMatch(/^sexton_/m);
    }
  });

  test("a world and the console come back from their replicas onto empty volumes", async () => {
    await birch().send({ type: "item.grant", playerId: "bo", itemId: "relic", quantity: 2 });
    await birch().send({ type: "player.leave", playerId: "bo" });
    const before = await birch().player("bo");
    await Promise.all(
      ["sexton-birch", "sexton-console"].map(async (pod) => {
        expect(new Set(await cluster.stop(pod))).toEqual(new Set([0]));
        cluster.loseVolumes(pod);
        await cluster.start(pod);
      }),
    );
    expect((await birch().player("bo")).inventory).toEqual(before.inventory);
    await signIn("signIn", { email: ADMIN.email, password: ADMIN.password });
  });

  test("the restored world lets nobody hop until the check has run in the console's pod", async () => {
    const hop = () => birch().send({ type: "player.transferOut", playerId: "bo", toWorld: "alder" });
    expect(JSON.stringify(await hop())).toContain("world_restored");
    expect(await cluster.exec("sexton-console", "console", ["fleet", "check", "--mend"])).toMatchObject({ status: 0 });
    expect(await hop()).toMatchObject({ ok: true });
  });

  test("in maintenance, a world goes back to a backup, which then takes over the replica", async () => {
    const backup = join(scratchDir(), "alder.backup");
    expect(await cluster.exec("sexton-alder", "worker", ["backup", backup])).toMatchObject({ status: 0 });
    await cluster.stop("sexton-alder");
    cluster.loseVolumes("sexton-alder");

    const running = cluster.objects;
    cluster.objects = [...(await render({ ...values, worlds: [{ id: "alder", maintenance: true }] })), ...running];
    for (const args of [
      ["backup", "restore", backup],
      ["replica", "take-over"],
    ]) {
      expect(await cluster.exec("sexton-alder", "maintenance", args)).toMatchObject({ status: 0 });
    }
    cluster.objects = running;
    await cluster.start("sexton-alder");
    const status = async () => (await cluster.exec("sexton-alder", "replica", ["replica", "status"])).stdout;
    await expect.poll(status, { timeout: 60_000 }).toContain("Its writer was last seen");
  });

  test("staff still read a world whose worker is down", async () => {
    expect(objectOf(cluster.objects, "Service", "sexton-birch").spec.publishNotReadyAddresses).toBe(true);
    cluster.processOf("sexton-birch", "worker").child.kill("SIGKILL");
    await expect.poll(worldsSeen, { timeout: 60_000 }).toMatchObject([
      { worldId: "alder", fault: null },
      { worldId: "Birch_2", tick: expect.any(Number), fault: { title: expect.stringContaining("worker") } },
    ]);
  });
});
