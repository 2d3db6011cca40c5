// The worst single ticks, durable, through the API of the built worker.
import { closingAfter, openWorldReader, readTimings } from "@sexton/db";
import { type Command, DEFAULT_RULES, TICK_MS } from "@sexton/sim";
import { TestWorker } from "../harness/index.ts";
import { writeManifests } from "./game.ts";
import { figure, report, spreadOf } from "./report.ts";
import { tileFor } from "./simulation.ts";
import { outfit, playerId } from "./workload.ts";

const ROUNDS = 5;
const DEATHS = 2000;
const SETTLE_TICKS = 30;

/** `play` causes one burst, and gives its tick. */
async function measure(name: string, redisUrl: string, play: (worker: TestWorker) => Promise<number>): Promise<void> {
  const manifests = writeManifests({ groundDespawnTicks: 10, gravestoneTicks: 10 }).dir;
  const worker = await TestWorker.start({ manifests, redisUrl });
  const ticks: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    ticks.push(await play(worker));
    await worker.client.ticks(SETTLE_TICKS);
  }
  await worker.stop("SIGTERM");
  const timings = closingAfter(openWorldReader(worker.dataDir), (db) => readTimings(db, 0, Date.now()));
  const { median, max } = spreadOf(
    timings.filter(({ tick }) => ticks.includes(tick)).map(({ durationMs }) => durationMs),
  );
  report(name, `median ${figure(median)} ms, worst of ${ROUNDS} ${figure(max)} ms (target ${TICK_MS})`, max <= TICK_MS);
}

async function sendAll(worker: TestWorker, commands: Command[]): Promise<void> {
  while (commands.length > 0) await worker.ok(...commands.splice(0, 5000));
}

function massDeath(zoneType: "SAFE_AREA" | "WILDERNESS") {
  return async (worker: TestWorker) => {
    const victims = Array.from({ length: DEATHS }, (_, i) => playerId(i));
    await sendAll(
      worker,
      victims.flatMap((playerId, i) => [{ type: "player.join", playerId, position: tileFor(i) }, ...outfit(playerId)]),
    );
    return (
      await worker.batch(
        victims.map((playerId) => ({ type: "player.kill", id: crypto.randomUUID(), playerId, zoneType })),
      )
    ).tick;
  };
}

async function massExpiry(worker: TestWorker): Promise<number> {
  const [stacksPerTile, lifeTicks] = [16, 5];
  const spawn = (i: number) => ({
    type: "ground.spawn",
    itemId: "bones",
    quantity: stacksPerTile,
    position: tileFor(i),
    despawnTicks: lifeTicks,
  });
  const { tick } = await worker.batch(
    Array.from({ length: DEFAULT_RULES.maxGroundItems / stacksPerTile }, (_, i) => spawn(i)),
  );
  return tick + lifeTicks;
}

export async function benchBursts(redisUrl: string): Promise<void> {
  await measure("2,000 deaths in one tick, in town", redisUrl, massDeath("SAFE_AREA"));
  await measure("2,000 deaths in one tick, in the wilderness", redisUrl, massDeath("WILDERNESS"));
  await measure("65,536 items expiring in one tick", redisUrl, massExpiry);
}
