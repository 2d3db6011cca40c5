// Phase one of the persist: all of a tick, or none of it.
import type { Journal, TickInput, TickOutput, World } from "@sexton/sim";
import { sql } from "drizzle-orm";
import { auditAppender } from "../audit/world-audit.ts";
import { type Db, writeTogether } from "../connection/connect.ts";
import { prepareInsert } from "../connection/insert.ts";
import { perConnection } from "../connection/statements.ts";
import { saveTiming } from "../history/timings.ts";
import { logCommands } from "../log/commands.ts";
import { logEvents } from "../log/events.ts";
import { ledger, type TickTiming, world as worldTable } from "../schema/index.ts";
import { readMeta } from "./meta.ts";
import { saveRecords } from "./save-records.ts";

const statements = perConnection((db) => {
  const given = (name: string) => sql`${sql.placeholder(name)}`;
  return {
    entries: prepareInsert(db, ledger),
    appendAudit: auditAppender(db),
    advance: db
      .update(worldTable)
      .set({
        tick: given("tick"),
        timeMs: given("timeMs"),
        random: given("random"),
        counters: given("counters"),
        auditHash: given("auditHash"),
      })
      .prepare(),
  };
});

export interface TickRecord {
  /** As the tick left it. */
  world: World;
  input: TickInput;
  output: TickOutput;
  /** A tick's timing includes its commit, so it is stored with the next. */
  previousTiming?: TickTiming;
}

/** Changes nothing if it throws, and may then be called again with the same tick. */
export function commitTick(db: Db, { world, input, output, previousTiming }: TickRecord): void {
  writeTogether(db, () => {
    saveJournal(db, world, output);
    logCommands(db, world.tick, input, output.results);
    if (previousTiming) saveTiming(db, previousTiming);
  });
}

/** Call inside a transaction. */
export function saveJournal(db: Db, world: World, journal: Journal): void {
  const { entries, appendAudit, advance } = statements(db);
  const { tick, timeMs } = world;
  entries(journal.ledger);
  saveRecords(db, world, journal.changed);
  logEvents(db, tick, journal.events);
  const auditHash = appendAudit(journal.audit, world, readMeta(db).auditHash);
  advance.run({
    tick,
    timeMs,
    random: JSON.stringify(world.random),
    counters: JSON.stringify(world.counters),
    auditHash,
  });
}
