import { DamagedBlock, type Db, perConnection } from "@sexton/sqlite";
import { eq, lte, sql } from "drizzle-orm";
import { commandIds, commandLog } from "../schema/index.ts";
import { forgetIds, idsIn } from "./ids.ts";
import { type CommandsOfRow, linesOf, parseLine, partsOf } from "./tick-row.ts";

/** A world with no idle time takes a step after three ticks in four, and must prune faster than it writes. */
const LEAST_TICKS_PER_STEP = 3;
/** A step goes on past those while the ticks are small. */
const MOST_TICKS_PER_STEP = 200;
const BYTES_PER_STEP = 64 * 1024;

const statements = perConnection((db) => {
  const { tick, parts, commands } = commandLog;
  const given = sql.placeholder("tick");
  return {
    oldest: db
      .select({ tick, parts, commands })
      .from(commandLog)
      .where(lte(tick, given))
      .orderBy(tick)
      .limit(1)
      .prepare(),
    drop: db.delete(commandLog).where(eq(tick, given)).prepare(),
  };
});

/** Drops the oldest ticks up to `throughTick`, each with its ids, and says whether there were any. */
export function pruneCommands(db: Db, throughTick: number): boolean {
  const { oldest, drop } = statements(db);
  let [ticks, bytes] = [0, 0];
  for (; ticks < LEAST_TICKS_PER_STEP || (ticks < MOST_TICKS_PER_STEP && bytes < BYTES_PER_STEP); ticks++) {
    const row = oldest.get({ tick: throughTick });
    if (!row) break;
    dropIdsOf(db, row);
    drop.run({ tick: row.tick });
    bytes += row.commands.length;
  }
  return ticks > 0;
}

/** The row says which ids are its own, so they need no index by tick. Only a damaged row costs a scan. */
function dropIdsOf(db: Db, row: CommandsOfRow): void {
  try {
    const commands = partsOf(row).flatMap((part) => linesOf(part).map((line) => parseLine(line)?.[0]));
    forgetIds(db, row.tick, idsIn(commands));
  } catch (error) {
    if (!(error instanceof DamagedBlock)) throw error;
    db.delete(commandIds).where(lte(commandIds.tick, row.tick)).run();
  }
}
