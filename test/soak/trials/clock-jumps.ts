// The wall clock jumps by days, under a running worker and between two starts, while the game resends old requests.
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findAnswered } from "@sexton/db";
import type { Result } from "@sexton/protocol";
import { tinyManifests } from "../../faults/rig.ts";
import { scratchDir } from "../../harness/index.ts";
import { Finding } from "../auditor/tally.ts";
import { type NamedCommand, POPULATION } from "../live-world.ts";
import { randomRules } from "../play/catalogs.ts";
import { mustMatch } from "../twin.ts";
import { type Setting, shuffled } from "./trial.ts";

/** Long enough for the worker to look for something to prune. */
const TICKS_AFTER_A_JUMP = 25;

/** A wall clock for every thread of a worker that is started with `nodeFlags`. */
function movableClock() {
  const dir = scratchDir();
  const [days, preload] = [join(dir, "days"), join(dir, "clock.cjs")];
  const shiftDays = (count: number) => {
    writeFileSync(`${days}.new`, String(count));
    renameSync(`${days}.new`, days);
  };
  shiftDays(0);
  writeFileSync(
    preload,
    `const { now } = Date;
    Date.now = () => now() + 86400000 * require("node:fs").readFileSync(${JSON.stringify(days)}, "utf8");`,
  );
  return { nodeFlags: ["--require", preload], shiftDays };
}

export async function clockJumps({ dice, seen, start }: Setting): Promise<void> {
  const { nodeFlags, shiftDays } = movableClock();
  const manifests = tinyManifests(randomRules(dice, POPULATION));
  const world = await start({ manifests, nodeFlags, flags: ["--log-days", 1, "--ledger-days", 2] });
  const answered: { commands: NamedCommand[]; results: Result[] }[] = [];

  for (const direction of [...shuffled(dice, [-1, 0, 1]), ...shuffled(dice, [-1, 1]), 0, 1]) {
    for (let requests = 0; requests < 4; requests++) {
      const commands = world.randomCommands();
      answered.push({ commands, results: await world.play(commands) });
    }
    shiftDays(direction * dice.between(3, 400));
    seen.add("clock jumps", 1);
    // A start stores a checkpoint under the clock of that moment, and history is cut at checkpoints.
    if (direction < 0 || dice.chance(0.2)) await world.worker.crashAndRestart();
    await world.worker.client.ticks(TICKS_AFTER_A_JUMP);

    const ids = answered.flatMap(({ commands }) => commands.map(({ id }) => id));
    const forgotten = ids.length - world.read((db) => findAnswered(db, ids)).size;
    if (forgotten > 0) throw new Finding(`A jump of the clock made the worker forget ${forgotten} young command ids`);
    for (const { commands, results } of shuffled(dice, answered).slice(0, 4)) {
      mustMatch(
        "A request that was sent again got another answer",
        (await world.worker.batch(commands)).results,
        results,
      );
      seen.add("requests sent again", 1);
    }
  }
  // The auditor reads the ledger and the events only here, so it misses any that were pruned.
  await world.closeBooks();
}
