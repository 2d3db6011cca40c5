// The log can be read, and a resent command would find its answer in it. Whether it is true is for replay to say.

import { checkRules, type Db, despiteDamage, type Rule, readTogether } from "@sexton/sqlite";
import { gt, min, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { unpackState } from "../history/checkpoints.ts";
import { unpackEvents } from "../log/events.ts";
import { findIds, idsIn } from "../log/ids.ts";
import { unpackTick } from "../log/tick-row.ts";
import { namesOf } from "../names/names.ts";
import { checkpoints, commandLog, eventPages } from "../schema/index.ts";
import { readMeta } from "../world/meta.ts";

const RULES: Rule[] = [
  `select distinct format('The command log has lost tick %d, which command ids point to', tick) from command_ids
   where tick not in (select tick from command_log)`,
  // Numbers jump where a backup was restored. Pruning drops the checkpoint that says so before the events around it.
  `select format('Events %d to %d are missing', last_seq + 1, next_seq - 1) from (
     select last_seq, tick,
       lead(first_seq, 1, (select counters ->> 'event' from world) + 1) over in_order as next_seq,
       lead(tick, 1, (select tick from world)) over in_order as next_tick
     from event_pages window in_order as (order by last_seq)
   ) page
   where next_seq > last_seq + 1 and page.tick > (select min(tick) from checkpoints) and not exists (
     select 1 from checkpoints where reason = 'backup_restored' and checkpoints.tick between page.tick and next_tick
   )`,
  "select 'Every checkpoint is missing' from world where tick > 0 and not exists (select 1 from checkpoints)",
];

export function checkLog(db: Db): string[] {
  const oldestCheckpoint = db
    .select({ tick: min(checkpoints.tick) })
    .from(checkpoints)
    .prepare();

  return [
    ...checkRules(db, "the log", RULES),
    ...checkRows(db, commandLog, commandLog.tick, "the commands of tick", (row) => {
      const { tick } = row;
      const ids = idsIn(unpackTick(namesOf(db), row).input.commands);
      // Format 1's pruning dropped a tick's ids before the tick.
      if (tick <= (oldestCheckpoint.get()?.tick ?? 0)) return [];
      const known = new Map(
        findIds(
          db,
          ids.map(({ id }) => id),
        ).map((found) => [found.id, found]),
      );
      return ids
        .filter(({ id, position }) => known.get(id)?.tick !== tick || known.get(id)?.position !== position)
        .map(({ id }) => `Command id ${JSON.stringify(id)} of tick ${tick} is missing, or points to another command`);
    }),
    ...checkRows(db, eventPages, eventPages.lastSeq, "the events up to", (page) => {
      unpackEvents(page);
      return [];
    }),
    ...checkRows(db, checkpoints, checkpoints.id, "checkpoint", ({ id, tick, state }) =>
      unpackState(state).tick === tick ? [] : [`Checkpoint ${id} is not of tick ${tick}, as it says`],
    ),
  ];
}

/** One short transaction a row. What a running worker adds meanwhile is left out, so that this ends. */
function checkRows<Table extends typeof commandLog | typeof eventPages | typeof checkpoints>(
  db: Db,
  table: Table,
  key: SQLiteColumn,
  name: string,
  check: (row: Table["$inferSelect"]) => string[],
): string[] {
  const { tick: lastTick } = readMeta(db);
  const next = db
    .select({ key: sql<number>`${key}`, tick: sql<number>`${table.tick}`, row: table })
    .from(table)
    .where(gt(key, sql.placeholder("after")))
    .orderBy(key)
    .limit(1)
    .prepare();
  const problems: string[] = [];
  for (let after: number | undefined = -1; after !== undefined; ) {
    after = readTogether(db, (): number | undefined => {
      const found = next.get({ after });
      if (!found || found.tick > lastTick) return undefined;
      problems.push(...despiteDamage(`${name} ${found.key}`, () => check(found.row)));
      return found.key;
    });
  }
  return problems;
}
