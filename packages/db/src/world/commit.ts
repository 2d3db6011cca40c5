// Phase one of the persist: all of a tick, or none of it.
import { type Catalog, type Journal, type TickInput, type TickOutput, type World, withItems } from "@sexton/sim";
import { type Db, perConnection, writeTogether } from "@sexton/sqlite";
import { sql } from "drizzle-orm";
import { auditAppender } from "../audit/world-audit.ts";
import { saveTiming } from "../history/timings.ts";
import { saveHops } from "../hops/records.ts";
import { appendEntries } from "../ledger/append.ts";
import { logCommands } from "../log/commands.ts";
import { logEvents } from "../log/events.ts";
import { saveNames } from "../personal/save-names.ts";
import { type TickTiming, world as worldTable } from "../schema/index.ts";
import { adoptCatalog, readCatalog, readMeta, storeCatalog } from "./meta.ts";
import { saveRecords } from "./save-records.ts";

const statements = perConnection((db) => {
  const given = (name: string) => sql`${sql.placeholder(name)}`;
  return {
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
  /** The one that `input.reload` names, if it is not yet stored. */
  newCatalog?: Catalog;
  /** A tick's timing includes its commit, so it is stored with the next. */
  previousTiming?: TickTiming;
}

/** Changes nothing if it throws, and may then be called again with the same tick. */
export function commitTick(db: Db, { world, input, output, newCatalog, previousTiming }: TickRecord): void {
  writeTogether(db, () => {
    if (input.reload && newCatalog) storeCatalog(db, input.reload.catalogId, newCatalog);
    saveJournal(db, world, output);
    logCommands(db, world.tick, input, output.results);
    if (previousTiming) saveTiming(db, previousTiming);
  });
}

/** Call inside `writeTogether`. */
export function saveJournal(db: Db, world: World, journal: Journal): void {
  const { appendAudit, advance } = statements(db);
  const { tick, timeMs } = world;
  appendEntries(db, journal.ledger);
  saveNames(db, world, journal);
  saveRecords(db, world, journal.changed);
  saveHops(db, world, journal);
  if (journal.learnedItems.length > 0) adoptCatalog(db, withItems(readCatalog(db), journal.learnedItems));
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
