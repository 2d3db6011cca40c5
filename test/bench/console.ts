// Every console query, over HTTP from the built console, while the world is under load.
import { setTimeout as sleep } from "node:timers/promises";
import { openWorldReader } from "@sexton/db";
import { closingAfter } from "@sexton/sqlite";
import { type Call, grantUnit, openRequests, type Subjects, sampleQueries } from "../console/sample-queries.ts";
import { STAFF_TOKEN, sexton, spawnSexton, until } from "../harness/index.ts";
import { freePort } from "../tools/programs.ts";
import type { Bench } from "./bench.ts";
import { reportEconomyPages } from "./economy.ts";
import { describe, figure, progress, report, spreadOf } from "./report.ts";
import { durationsOf, runWorkload } from "./run.ts";

const TICKS = 200;
const TARGET_MS = 100;
/** About what ten open pages ask for. */
const PAUSE_BETWEEN_QUERIES_MS = 50;
const SLOWEST_LISTED = 3;
const EMAIL = "bench@example.com";

export async function benchConsole({ oldWorld, redisUrl }: Bench): Promise<void> {
  const world = oldWorld();
  progress(`running the load for ${TICKS} ticks without the console, and then with it`);
  const alone = spreadOf(durationsOf(await runWorkload(world, { redisUrl, ticks: TICKS, clock: "realtime" })));

  const workerPort = await freePort();
  const { call, stop } = await startConsole(world.dataDir, ["--worker-url", `http://127.0.0.1:${workerPort}`]);
  const latencies = new Map<string, number[]>();
  const timings = await runWorkload(world, {
    redisUrl,
    ticks: TICKS,
    clock: "realtime",
    port: workerPort,
    async meanwhile(worker, signal) {
      const subjects = { ...subjectsIn(world.dataDir), ...(await grantUnit(worker, call)) };
      // That preview reads the manifests' folder and not the world. The part `inventory` times a whole reload.
      const { "ops.previewReload": _preview, ...queries } = sampleQueries({
        ...subjects,
        ...(await openRequests(call, subjects)),
      });
      const samples = Object.entries(queries);
      // The first round compiles the console's code.
      for (let round = 0; !signal.aborted; round++) {
        for (const [path, input] of samples.flatMap(([path, inputs]) =>
          inputs.map((input) => [path, input] as const),
        )) {
          if (signal.aborted) return;
          const [name, startedAt] = [`${path} ${JSON.stringify(input) ?? ""}`, performance.now()];
          await call("query", path, input);
          if (round > 0) latencies.set(name, [...(latencies.get(name) ?? []), performance.now() - startedAt]);
          await sleep(PAUSE_BETWEEN_QUERIES_MS);
        }
      }
    },
  }).finally(stop);

  const byP95 = [...latencies].map(([name, samples]) => ({ name, ...spreadOf(samples) })).sort((a, b) => b.p95 - a.p95);
  const over = byP95.filter(({ p95 }) => p95 >= TARGET_MS).length;
  const all = [...latencies.values()].flat();
  report(
    `Console queries on the old world, under load, ${world.game.name}`,
    `p95 of ${figure(all.length)} calls ${figure(spreadOf(all).p95)} ms; ${over} of ${byP95.length} kinds have a p95 of ${TARGET_MS} ms or more`,
    { target: `Each p95 under ${TARGET_MS} ms`, met: over === 0 },
  );
  for (const { name, median, p95 } of byP95.slice(0, Math.max(over, SLOWEST_LISTED)))
    report(`\`${name}\``, `Median ${figure(median)} ms, p95 ${figure(p95)} ms`);
  reportEconomyPages(byP95, TARGET_MS);
  const beside = spreadOf(durationsOf(timings));
  const rise = beside.p99 / alone.p99 - 1;
  report(
    "The tick beside those queries",
    `${describe(beside)}; alone ${describe(alone)}; p99 up ${figure(rise * 100)}%`,
    { target: "p99 up at most 20%", met: rise <= 0.2 },
  );
}

/** A death from the middle of the world's history, and what goes with it. */
function subjectsIn(dataDir: string): Omit<Subjects, "requestId" | "incidentId" | "instanceId" | "transaction"> {
  const sql = `select 'death_' || death deathId, 'gravestone_' || gravestones.number gravestoneId, name playerId,
      time_ms - 60000 fromMs, time_ms + 60000 toMs, (select tile_x || '_' || tile_z from ground_stacks limit 1) tileKey
    from gravestones join deaths on deaths.number = death join names on names.id = player
    where serial > (select max(serial) / 2 from deaths) limit 1`;
  const subjects = closingAfter(openWorldReader(dataDir), (db) => db.$client.prepare<[], Subjects>(sql).get());
  if (!subjects) throw new Error("The world has no death with a gravestone");
  return subjects;
}

export async function startConsole(
  dataDir: string,
  flags: string[],
): Promise<{ call: Call; stop: () => Promise<unknown> }> {
  const added = await sexton([
    "staff",
    "add",
    EMAIL,
    "--name",
    "Benchmark",
    "--role",
    "admin",
    "--json",
    "--data",
    dataDir,
  ]);
  const port = await freePort();
  const args = ["console", "--data", dataDir, "--port", port, ...flags];
  const { child, output, exited } = spawnSexton(args, { env: { SEXTON_STAFF_TOKEN: STAFF_TOKEN } });
  await until("the console", () => {
    if (child.exitCode !== null) throw new Error(output.stderr);
    return output.stdout.includes("is running");
  });

  let cookie = "";
  const call: Call = async (kind, path, input) => {
    const [url, json] = [`http://127.0.0.1:${port}/api/trpc/${path}`, JSON.stringify(input)];
    const headers = { cookie, "content-type": "application/json" };
    const response = await (kind === "query"
      ? fetch(json === undefined ? url : `${url}?input=${encodeURIComponent(json)}`, { headers })
      : fetch(url, { method: "POST", headers, body: json }));
    const text = await response.text();
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${text}`);
    cookie ||= response.headers
      .getSetCookie()
      .map((set) => set.split(";")[0])
      .join("; ");
    return JSON.parse(text).result.data;
  };
  await call("mutation", "session.signIn", { email: EMAIL, password: JSON.parse(added.stdout).password });
  const stop = () => {
    child.kill("SIGTERM");
    return exited;
  };
  return { call, stop };
}
