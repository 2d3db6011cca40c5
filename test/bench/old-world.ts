// A world with a long history, against a fresh one.
import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { openWorldReader, readMeta } from "@sexton/db";
import { closingAfter } from "@sexton/sqlite";
import { scratchDir } from "../harness/index.ts";
import type { Bench } from "./bench.ts";
import { summariseLedger } from "./economy.ts";
import { type Game, REAL, writeManifests } from "./game.ts";
import { describe, figure, report, spreadOf } from "./report.ts";
import { describeRestarts, timeRestarts } from "./restart.ts";
import { LoadedWorker, playInTurns } from "./turns.ts";
import { rulesFor, Workload } from "./workload.ts";
import { type BenchWorld, FULL_WORLD, playLongHistory, warmWorld } from "./worlds.ts";

const UNMEASURED_TICKS = 20;
const TICKS = 100;

/** It is made once, of the last of `games`, which is the harder. With `keepIn` it outlasts the run. */
export function sharedOldWorld(games: Game[], keepIn = scratchDir()): () => BenchWorld {
  const game = games.at(-1) ?? REAL;
  const original = join(keepIn, `old-world-${game.name}`);
  return () => {
    if (!existsSync(original)) {
      const unfinished = `${original}.unfinished`;
      rmSync(unfinished, { recursive: true, force: true });
      mkdirSync(unfinished, { recursive: true });
      playLongHistory(game, unfinished);
      warmWorld(game, FULL_WORLD, { dataDir: unfinished });
      renameSync(unfinished, original);
    }
    summariseLedger(original);
    const dataDir = scratchDir();
    cpSync(original, dataDir, { recursive: true });
    const { dir, catalog } = writeManifests(rulesFor(FULL_WORLD), game);
    return { game, dataDir, manifests: dir, catalog, players: FULL_WORLD };
  };
}

export async function benchOldWorld({ oldWorld, redisUrl }: Bench): Promise<void> {
  const old = oldWorld();
  const { game } = old;
  const { ledgerEntry, death } = closingAfter(openWorldReader(old.dataDir), readMeta).counters;
  const workers: LoadedWorker[] = [];
  for (const { dataDir, manifests } of [old, warmWorld(game, FULL_WORLD)])
    workers.push(await LoadedWorker.start({ dataDir, manifests, redisUrl }, new Workload(game, FULL_WORLD)));
  await playInTurns(workers, UNMEASURED_TICKS + TICKS);
  for (const worker of workers) await worker.stop();
  const [aged, fresh] = workers.map((worker) => spreadOf(worker.durationsOfLast(TICKS)));
  const [restarts] = await timeRestarts([{ dataDir: old.dataDir, manifests: old.manifests, redisUrl }]);
  if (!aged || !fresh || !restarts) return;

  const ratio = aged.median / fresh.median;
  report(
    `Durable tick with ${figure(ledgerEntry)} ledger entries and ${figure(death)} deaths stored, ${game.name}`,
    `${describe(aged)}; a fresh world ${describe(fresh)}; ${figure(ratio)}×`,
    { target: "1.5×", met: ratio <= 1.5 },
  );
  report("Restart to the first tick on that database", describeRestarts(restarts), {
    target: "2.4 s",
    met: restarts.median <= 2.4,
  });
}
