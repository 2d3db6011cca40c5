import { playerAtTick, readMeta, replayWorld } from "@sexton/db";
import type { ItemStack } from "@sexton/protocol";
import { UserError } from "@sexton/protocol";
import { SIMULATION_VERSION, totalItems } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { Command } from "commander";
import { addSharedFlags, existingDataDirOf, type SharedFlags } from "../flags/shared.ts";
import { wholeNumber } from "../flags/values.ts";
import { readingWorld } from "../reading-world.ts";
import { withProgress } from "../terminal/progress.ts";
import { counted, grouped } from "../terminal/text.ts";

interface ReplayFlags extends SharedFlags {
  until?: number;
  player?: string;
  json?: boolean;
}

export function replayCommand(): Command {
  return addSharedFlags(new Command("replay"), ["data"])
    .description("Run the command log again, and name the first record that differs from what was stored")
    .option("--until <tick>", "stop after this tick", wholeNumber(0, Number.MAX_SAFE_INTEGER))
    .option("--player <id>", "show this player as they were at that tick")
    .option("--json", "print the result as JSON")
    .action((flags: ReplayFlags) =>
      readingWorld(existingDataDirOf(flags), (db) =>
        flags.player === undefined ? compare(db, flags) : showPlayer(db, flags.player, flags),
      ),
    );
}

function compare(db: Db, { until, json }: ReplayFlags): void {
  const verdict = withProgress((report) =>
    replayWorld(db, {
      untilTick: until,
      onProgress: (tick, last) => report(`Replaying tick ${grouped(tick)} of ${grouped(last)}`),
    }),
  );
  const { replayed, skipped, difference } = verdict;
  if (replayed.length + skipped.length === 0 && !difference)
    throw new UserError(`The log no longer reaches back to tick ${until}.`);
  if (difference) process.exitCode = 1;
  if (json) {
    console.log(JSON.stringify(verdict));
    return;
  }
  for (const { afterTick, lastTick, simulationVersion } of skipped.filter(
    (stretch) => stretch.lastTick > stretch.afterTick,
  )) {
    console.log(
      `Skipped ticks ${afterTick + 1} to ${lastTick}, which version ${simulationVersion} of the simulation made. This release has version ${SIMULATION_VERSION}.`,
    );
  }
  if (difference) {
    console.error(`Tick ${difference.tick} differs, first at ${difference.record}:`);
    console.error(`  stored:   ${JSON.stringify(difference.stored) ?? "nothing"}`);
    console.error(`  replayed: ${JSON.stringify(difference.replayed) ?? "nothing"}`);
    return;
  }
  if (replayed.length === 0) {
    console.log("Nothing was replayed, so nothing was compared.");
    return;
  }
  const ticks = replayed.reduce((sum, { afterTick, lastTick }) => sum + lastTick - afterTick, 0);
  console.log(
    `Replayed ${counted(ticks, "tick")} from ${counted(replayed.length, "checkpoint")}. All of it matches what was stored.`,
  );
}

function showPlayer(db: Db, playerId: string, { until = readMeta(db).tick, json }: ReplayFlags): void {
  const player = playerAtTick(db, playerId, until);
  if (!player) throw new UserError(`There was no player ${JSON.stringify(playerId)} at tick ${until}.`);
  if (json) {
    console.log(JSON.stringify({ tick: until, ...player }));
    return;
  }
  const one = ({ itemId, quantity }: ItemStack) => `${grouped(quantity)} × ${itemId}`;
  const list = (entries: string[]) => entries.join(", ") || "none";
  const { x, y, z } = player.position;
  console.log(`${player.name} (${JSON.stringify(playerId)}) after tick ${until}`);
  console.log(
    `  State      ${player.online ? "online" : "offline"}, ${player.dead ? "dead" : "alive"}, at ${x}, ${y}, ${z}`,
  );
  console.log(`  Inventory  ${list(totalItems(player.inventory).map(one))}`);
  console.log(`  Equipment  ${list(Object.entries(player.equipment).map(([slot, worn]) => `${one(worn)} (${slot})`))}`);
  console.log(`  Delivery   ${list(player.delivery.map(one))}`);
  console.log(`  Locks      ${list(player.locks)}`);
}
