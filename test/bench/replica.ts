// A full world with its replica on a local S3: what that costs, what a lost disk loses, and how long the way back takes.
import { randomInt } from "node:crypto";
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { openWorldReader, readHead, type TickTiming } from "@sexton/db";
import { TICK_MS } from "@sexton/sim";
import { dataFiles } from "@sexton/sqlite";
import { syncThrough } from "../../apps/cli/src/replica/litestream.ts";
import { scratchDir, TestWorker } from "../harness/index.ts";
import { metaOf, TestReplica } from "../replicas/replicas.ts";
import { has } from "../tools/programs.ts";
import { S3Server } from "../tools/s3-server.ts";
import type { Bench } from "./bench.ts";
import { describe, figure, progress, report, spreadOf } from "./report.ts";
import { durationsOf, type RunOptions, runWorkload } from "./run.ts";
import { type BenchWorld, FULL_WORLD, warmWorld } from "./worlds.ts";

const TICKS = { alone: 30, replicated: 90, waiting: 40, losses: 25 };
const MOST_LOSSES = 3;
/** The lag is read at random moments, so as not to keep step with the uploads. */
const LOOK_WITHIN_MS = 200;

interface Setup {
  s3: S3Server;
  world: BenchWorld;
  redisUrl: string;
  play(ticks: number, meanwhile?: RunOptions["meanwhile"]): Promise<TickTiming[]>;
}

export async function benchReplica({ games, redisUrl }: Bench): Promise<void> {
  const game = games.at(-1);
  if (!game || !has("litestream", "weed")) return progress("the part replica needs litestream and weed on PATH");
  progress(`filling a world with ${game.name}`);
  const world = warmWorld(game, FULL_WORLD);
  const s3 = await S3Server.start();
  const play: Setup["play"] = (ticks, meanwhile) =>
    runWorkload(world, { redisUrl, clock: "realtime", ticks, meanwhile });
  try {
    for (const part of [measureCosts, measureWaiting, measureLosses]) await part({ s3, world, redisUrl, play });
  } finally {
    await s3.stop();
  }
}

async function startReplica({ s3, world }: Setup) {
  const replica = new TestReplica(s3);
  const running = await replica.run(world.dataDir);
  await running.caughtUp();
  return { replica, running };
}

async function measureCosts(setup: Setup): Promise<void> {
  const { s3, world, play } = setup;
  const alone = spreadOf(durationsOf(await play(TICKS.alone)));
  const { replica, running } = await startReplica(setup);
  // The first copy of the file is left out. It is uploaded again at each level of compaction.
  const changesUploaded = async () =>
    (await s3.list(replica.path)).reduce((sum, { key, bytes }) => (/\/0+1-/.test(key) ? sum : sum + bytes), 0);
  const lags: number[] = [];
  let [failedCommits, walBytes, bytesPerSecond] = [0, 0, 0];
  const timings = await play(TICKS.replicated, async (worker, ended) => {
    const startedAt = performance.now();
    while (!ended.aborted) {
      lags.push(await running.lagSeconds());
      await sleep(randomInt(LOOK_WITHIN_MS));
    }
    bytesPerSecond = (1000 * (await changesUploaded())) / (performance.now() - startedAt);
    walBytes = statSync(`${dataFiles(world.dataDir).world}-wal`).size;
    failedCommits = await worker.metric("persist_failures_total", 'phase="commit"');
  });
  await running.stop();

  const [tick, lag] = [spreadOf(durationsOf(timings)), spreadOf(lags)];
  const overruns = durationsOf(timings).filter((ms) => ms > TICK_MS).length;
  report(`Tick with no replica, ${world.game.name}`, describe(alone));
  report("Tick with a replica", `${describe(tick)}, ${figure(tick.median / alone.median)} times the median`);
  report(`Failed commits, and overruns, in ${timings.length} ticks`, `${failedCommits}, ${overruns}`, {
    target: "None",
    met: failedCommits + overruns === 0,
  });
  report("Lag: median, p95, worst", `${[lag.median, lag.p95, lag.max].map(figure).join(", ")} s`);
  report("Changes uploaded", `${figure(bytesPerSecond / 1e6)} MB/s`);
  report("WAL at its largest", `${figure(walBytes / 1e6)} MB`);
}

/** What each answer would be held back by, if it waited for its tick to reach S3. */
async function measureWaiting(setup: Setup): Promise<void> {
  const { dataDir } = setup.world;
  const { running } = await startReplica(setup);
  const { socket } = await running.litestream();
  const waitOfTick = new Map<number, number>();
  const timings = await setup.play(TICKS.waiting, async (_worker, ended) => {
    const db = openWorldReader(dataDir);
    for (let last = readHead(db).tick; !ended.aborted; await sleep(5)) {
      if (readHead(db).tick === last) continue;
      last = readHead(db).tick;
      const startedAt = performance.now();
      while (!(await syncThrough(socket, dataFiles(dataDir).world))) await sleep(1);
      waitOfTick.set(last, performance.now() - startedAt);
    }
    db.$client.close();
  });
  await running.stop();
  const waits = timings.flatMap(({ tick }) => waitOfTick.get(tick) ?? []);
  const wait = spreadOf(waits);
  report(
    `Waiting for S3 after each of ${waits.length} ticks: median, p95, worst`,
    `${[wait.median, wait.p95, wait.max].map(figure).join(", ")} ms`,
  );
}

/** To a replica, a machine that is lost and a supervisor that is killed are the same. So one run has several losses. */
async function measureLosses(setup: Setup): Promise<void> {
  const { world, redisUrl } = setup;
  const losses: { replica: TestReplica; tick: number }[] = [];
  await setup.play(TICKS.losses, async (_worker, ended) => {
    while (losses.length < MOST_LOSSES && !ended.aborted) {
      const { replica, running } = await startReplica(setup);
      await sleep(randomInt(1000, 2000));
      process.kill((await running.litestream()).pid, "SIGKILL");
      if (!ended.aborted) losses.push({ replica, tick: metaOf(world.dataDir).tick });
      await running.stop("SIGKILL");
    }
  });

  const recoveries: { lost: number; seconds: number }[] = [];
  for (const { replica, tick } of losses) {
    const [dataDir, startedAt] = [scratchDir(), performance.now()];
    const { status, stderr } = await replica.command("restore", dataDir, "--force");
    if (status !== 0) {
      progress(stderr);
      continue;
    }
    const lost = tick - metaOf(dataDir).tick;
    const worker = await TestWorker.start({ dataDir, manifests: world.manifests, redisUrl });
    await worker.client.ticks(1);
    recoveries.push({ lost, seconds: (performance.now() - startedAt) / 1000 });
    await worker.stop();
  }
  const seconds = spreadOf(recoveries.map(({ seconds }) => seconds));
  const megabytes = statSync(dataFiles(world.dataDir).world).size / 1e6;
  report("Restores that passed verify", `${recoveries.length} of ${losses.length}`, {
    target: "All",
    met: recoveries.length === losses.length,
  });
  report("Ticks lost at each SIGKILL", recoveries.map(({ lost }) => lost).join(", "));
  report(
    `From an empty disk to the first tick, ${figure(megabytes)} MB`,
    `Median ${figure(seconds.median)} s, worst ${figure(seconds.max)} s`,
  );
}
