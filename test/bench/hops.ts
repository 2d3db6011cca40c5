// Characters with full banks leave and enter a loaded world, on the real clock.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { TickTiming } from "@sexton/db";
import { type Command, MAX_DATA_BYTES } from "@sexton/protocol";
import { TICK_MS } from "@sexton/sim";
import { TestWorker } from "../harness/index.ts";
import type { Bench } from "./bench.ts";
import { REAL, writeManifests } from "./game.ts";
import { describe, figure, progress, report, spreadOf } from "./report.ts";
import { durationsOf, runWorkload, UNMEASURED_TICKS } from "./run.ts";
import { rulesFor } from "./workload.ts";
import { FULL_WORLD, warmWorld } from "./worlds.ts";

const BANK_SLOTS = 800;
const TICKS = 150;

/** Random text, so that it doesn't compress. */
const fullData = () => ({
  text: randomBytes(MAX_DATA_BYTES)
    .toString("base64")
    .slice(0, MAX_DATA_BYTES - '{"text":""}'.length),
});

const BANKS = {
  stacks: (index: number) => ({ quantity: 1 + index * 31 }),
  "units with 1 KiB of data": () => ({ quantity: 1, data: fullData() }),
};

export async function benchHops({ redisUrl }: Bench): Promise<void> {
  progress(`hopping in and out of a world of ${figure(FULL_WORLD)} players for ${TICKS} ticks`);
  const bank = { slots: BANK_SLOTS, stackAll: true, onDeath: "keep" } as const;
  const { dir: manifests, catalog } = writeManifests({ ...rulesFor(FULL_WORLD), containers: { bank } }, REAL);
  const world = { ...warmWorld(REAL, FULL_WORLD), manifests };
  const quiet = await TestWorker.start({ manifests, redisUrl, flags: ["--world", "quiet"] });
  const itemIds = catalog.items
    .filter(({ stackable }) => !stackable)
    .slice(0, BANK_SLOTS)
    .map(({ id }) => id);
  for (const [playerId, entryAt] of Object.entries(BANKS)) {
    const entries = itemIds.map((itemId, index) => ({ itemId, ...entryAt(index) }));
    await quiet.ok({ type: "player.import", playerId, containers: { bank: entries } });
  }

  /** By tick: whose hop it held, and which half. */
  const hops = new Map<number, { playerId: string; half: string }>();
  const timings = await runWorkload(world, {
    redisUrl,
    ticks: TICKS,
    clock: "realtime",
    async meanwhile(loaded, signal) {
      const { worldId } = await loaded.client.status();
      await sleep(2 * UNMEASURED_TICKS * TICK_MS);
      while (!signal.aborted) {
        for (const playerId of Object.keys(BANKS)) {
          const left = await run(quiet, { type: "player.transferOut", playerId, toWorld: worldId });
          const arrived = await run(loaded, { type: "player.transferIn", transfer: left.transfer });
          await sleep(2 * TICK_MS);
          const leftAgain = await run(loaded, { type: "player.transferOut", playerId, toWorld: "quiet" });
          await run(quiet, { type: "player.transferIn", transfer: leftAgain.transfer });
          await sleep(2 * TICK_MS);
          hops.set(arrived.tick, { playerId, half: "arrives" }).set(leftAgain.tick, { playerId, half: "leaves" });
        }
      }
    },
  }).finally(() => quiet.stop());

  const others = timings.filter(({ tick }) => !hops.has(tick));
  report("The ticks between the hops", `${describe(spreadOf(durationsOf(others)))}; ${overrunsOf(others)}`, {
    target: "No overrun",
    met: !others.some(overran),
  });
  for (const playerId of Object.keys(BANKS)) {
    for (const half of ["leaves", "arrives"]) {
      const ticks = timings.filter(
        ({ tick }) => hops.get(tick)?.playerId === playerId && hops.get(tick)?.half === half,
      );
      const { median, max } = spreadOf(durationsOf(ticks));
      report(
        `The tick in which a bank of ${BANK_SLOTS} ${playerId} ${half}`,
        `Median ${figure(median)} ms, longest ${figure(max)} ms; ${overrunsOf(ticks)}`,
        { target: "No overrun", met: ticks.length > 0 && !ticks.some(overran) },
      );
    }
  }
}

/** A tick that starts late counts that time too. */
const overran = ({ durationMs, latenessMs }: TickTiming) => durationMs + latenessMs > TICK_MS;
const overrunsOf = (ticks: TickTiming[]) => `${ticks.filter(overran).length} of ${ticks.length} overran`;

async function run(worker: TestWorker, command: Command): Promise<{ tick: number; transfer: string }> {
  const {
    tick,
    results: [result],
  } = await worker.batch([command]);
  if (!result?.ok) throw new Error(`${command.type} was refused: ${JSON.stringify(result)}`);
  return { tick, transfer: "transfer" in result ? result.transfer : "" };
}
