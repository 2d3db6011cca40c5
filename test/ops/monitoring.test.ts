// Two demo worlds on one Redis, with their replicas and their console, watched by one Prometheus.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { dashboardFiles } from "../../grafana/definitions/index.ts";
import {
  cleanUp,
  STAFF_TOKEN,
  scratchDir,
  spawnSexton,
  TestReader,
  TestWorker,
  until,
  writeWorldsFile,
} from "../harness/index.ts";
import { type RunningReplica, TestReplica } from "../replicas/replicas.ts";
import { freePort, has } from "../tools/programs.ts";
import { alertRules, allRules, promtool, startPrometheus } from "../tools/prometheus.ts";
import { RedisServer } from "../tools/redis-server.ts";
import { S3Server } from "../tools/s3-server.ts";

const WORLD_IDS = ["north", "south"];
const HAS_REPLICAS = has("litestream", "weed");
const canAnswer = (query) => HAS_REPLICAS || !/sexton.replica/.test(query);
/** The console says these of the whole fleet. */
const OF_THE_FLEET = /^sexton_fleet_(?!world_)|sexton-console/;
const hostsOf = (processes) => processes.map(({ url }) => new URL(url).host);

async function startConsole(workers) {
  const readers = await Promise.all(workers.map(({ dataDir }) => TestReader.start(dataDir)));
  const worlds = WORLD_IDS.map((id, index) => ({ id, workerUrl: workers[index].url, readerUrl: readers[index].url }));
  const port = await freePort();
  const args = ["console", "--worlds", writeWorldsFile(worlds), "--data", scratchDir(), "--port", port];
  const { child, output } = spawnSexton(args, { env: { SEXTON_STAFF_TOKEN: STAFF_TOKEN } });
  await until("the console", () => output.stdout.includes(String(port)) || child.exitCode !== null);
  expect(child.exitCode, output.stderr).toBe(null);
  return { url: `http://127.0.0.1:${port}` };
}

/** Every panel's queries, with the variables filled in as Grafana would. */
function panelQueries() {
  return Object.values(dashboardFiles()).flatMap((json) => {
    const dashboard = JSON.parse(json);
    const showsAllWorlds = dashboard.templating.list.find(({ name }) => name === "world").multi;
    const targets = dashboard.panels.flatMap(({ title, targets = [] }) => targets.map(({ expr }) => ({ title, expr })));
    return (showsAllWorlds ? [".+"] : WORLD_IDS).flatMap((world) =>
      targets.map(({ title, expr }) => ({
        name: `${dashboard.title} / ${title} / ${world}`,
        query: expr.replaceAll("$world", world).replaceAll("$__rate_interval", "1m").replaceAll("$__range", "30m"),
        leastSeries: showsAllWorlds ? WORLD_IDS.length : 1,
      })),
    );
  });
}

describe.skipIf(!has("redis-server", "prometheus", "promtool"))("two worlds under one Prometheus", () => {
  let redis: RedisServer;
  let prometheus: Awaited<ReturnType<typeof startPrometheus>>;
  let workers: TestWorker[];
  let s3: S3Server | undefined;
  let replicas: RunningReplica[] = [];

  beforeAll(async () => {
    redis = await RedisServer.start();
    const start = (id) =>
      TestWorker.start({ clock: "realtime", redisUrl: redis.url, flags: ["--demo", 10, "--world", id] });
    workers = await Promise.all(WORLD_IDS.map(start));
    s3 = HAS_REPLICAS ? await S3Server.start() : undefined;
    replicas = await Promise.all(s3 ? workers.map(({ dataDir }) => new TestReplica(s3).run(dataDir)) : []);
    prometheus = await startPrometheus(hostsOf(workers), {
      "sexton-replica": hostsOf(replicas),
      "sexton-console": hostsOf([await startConsole(workers)]),
    });
  });
  afterAll(async () => {
    // First, or Litestream would still be writing to folders that are being removed.
    await Promise.all([...(workers ?? []), ...replicas].map((running) => running.stop()));
    await Promise.all([prometheus?.stop(), redis?.stop(), s3?.stop()]);
    cleanUp();
  });

  const firing = async (alert) =>
    (await prometheus.query(`ALERTS{alertname="${alert}", alertstate="firing"}`)).map(({ metric }) => metric);

  test("/metrics is clean under promtool, and every series has the prefix and its world", async () => {
    const metrics = await (await workers[0].request("GET", "/metrics")).text();
    expect(promtool(["check", "metrics"], metrics)).toBe("");
    const series = metrics.split("\n").filter((line) => line !== "" && !line.startsWith("#"));
    expect(series.length).toBeGreaterThan(100);
    expect(series.filter((line) => !/^sexton_\w+\{.*\bworld="north"/.test(line))).toEqual([]);
  });

  test("every query of every dashboard panel gets data", async () => {
    let waiting = panelQueries().filter(({ query }) => canAnswer(query));
    const stillEmpty = async () => {
      // Demo players run inside the worker, and only a request has a latency.
      await Promise.all(workers.map((worker) => worker.batch([{ type: "player.join", playerId: "visitor" }])));
      const answers = await Promise.all(waiting.map(({ query }) => prometheus.query(query)));
      const numbersIn = (series) => series.filter(({ value }) => Number.isFinite(Number(value[1]))).length;
      waiting = waiting.filter(({ leastSeries }, index) => numbersIn(answers[index]) < leastSeries);
      return waiting.map(({ name }) => name);
    };
    expect(waiting).not.toEqual([]);
    await expect.poll(stillEmpty, { timeout: 90_000, interval: 1000 }).toEqual([]);
  });

  test("every series that an alert reads is there for both worlds", async () => {
    const selectors = allRules().flatMap(({ expr }) => expr.match(/\b([\w:]*sexton_[\w:]+|up\b)(\{[^}]*\})?/g));
    for (const selector of selectors.filter(canAnswer)) {
      const worlds = () => prometheus.query(`count by (instance, world) (${selector})`);
      await expect
        .poll(worlds, { timeout: 30_000, message: selector })
        .toHaveLength(OF_THE_FLEET.test(selector) ? 1 : 2);
    }
  });

  test("every threshold that an alert sets on a histogram is the bound of a bucket", async () => {
    const onHistograms = alertRules().filter(({ expr }) => expr.includes("_bucket"));
    expect(onHistograms).not.toEqual([]);
    for (const { alert, expr } of onHistograms) {
      const [, buckets, threshold] = /(sexton_\w+_bucket).*[<>]=? ([\d.]+)\s*$/s.exec(expr);
      const bounds = (await prometheus.query(`count by (le) (${buckets})`)).map(({ metric }) => Number(metric.le));
      expect(bounds, alert).toContain(Number(threshold));
    }
  });

  test("a command that breaks an invariant is counted, logged and raises its alert, for that world alone", async () => {
    expect(await firing("SextonCommandBrokeInvariant")).toEqual([]);
    await workers[0].client.fault({ fault: "broken_command", count: 1 });
    await workers[0].batch([{ type: "player.join", playerId: "unlucky" }]);
    await until("the alert", async () => (await firing("SextonCommandBrokeInvariant")).length > 0);
    expect(await firing("SextonCommandBrokeInvariant")).toMatchObject([{ world: "north", severity: "critical" }]);
    expect(await workers[0].metric("broken_commands_total")).toBe(1);
    expect(workers[0].process.output.stdout).toMatch(/"level":"error".*"commands":1,"bug":".+broke an invariant/);
  });

  test("a failed commit raises its alert, for that world alone", async () => {
    expect(await firing("SextonCommitsFailing")).toEqual([]);
    await workers[1].client.fault({ fault: "tick_commit", count: 1 });
    await until("the alert", async () => (await firing("SextonCommitsFailing")).length > 0);
    expect(await firing("SextonCommitsFailing")).toMatchObject([{ world: "south", severity: "critical" }]);
  });
});
