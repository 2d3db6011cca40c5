// Searches an audit table. The world's file and the staff file each have one, with the same indexes.
import { and, desc, eq, gt, gte, inArray, isNotNull, lte, max, min, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Db } from "./connect.ts";

type AuditTable = SQLiteTable &
  Record<"id" | "timeMs" | "action" | "actor" | "playerId" | "success" | "ticket", SQLiteColumn>;

export interface AuditSearch {
  action?: string;
  playerIds?: string[];
  actor?: string;
  /** In any case. */
  ticket?: string;
  /** Only what some person did. */
  staffOnly?: boolean;
  outcome?: "succeeded" | "failed";
  /** Both ends are included. */
  fromMs?: number;
  toMs?: number;
  /** Only rows of an earlier time, or of this time and a lower id. */
  before?: { timeMs: number; id: number };
  /** Leaves out the rows that were added after this one. */
  lastId?: number;
  limit: number;
}

/** Newest first, and within a millisecond higher ids before lower. */
export function searchAudit<Table extends AuditTable>(
  db: Db,
  table: Table,
  search: AuditSearch,
  also?: SQL,
): Table["$inferSelect"][] {
  const addedInTime = search.lastId === undefined ? undefined : sql`+${table.id} <= ${search.lastId}`;
  return db
    .select()
    .from<SQLiteTable>(table)
    .where(and(matching(table, search), upTo(table, search), addedInTime, also))
    .orderBy(desc(table.timeMs), desc(table.id))
    .limit(search.limit)
    .all();
}

function matching(table: AuditTable, { action, playerIds, ticket, actor, staffOnly, outcome, fromMs }: AuditSearch) {
  // SQLite has no statistics here, and would as soon read every LOOT_SUCCESS as one player's rows. A unary plus keeps
  // it off a column's indexes, which leaves it the narrowest: the player's, then the actor's.
  const column = (name: SQLiteColumn, outranked: boolean) => (outranked ? sql`+${name}` : sql`${name}`);
  const byPlayer = playerIds !== undefined;
  const byPerson = byPlayer || actor !== undefined || staffOnly === true;
  return and(
    ticket === undefined ? undefined : sql`${table.ticket} = ${ticket} collate nocase`,
    playerIds && inArray(table.playerId, playerIds),
    actor === undefined ? undefined : eq(column(table.actor, byPlayer), actor),
    staffOnly ? isNotNull(column(table.actor, byPlayer)) : undefined,
    action === undefined ? undefined : eq(column(table.action, byPerson), action),
    // Spelt out, as the partial index on failures needs.
    outcome && sql`${column(table.success, byPerson)} = ${sql.raw(outcome === "failed" ? "0" : "1")}`,
    fromMs === undefined ? undefined : gte(table.timeMs, fromMs),
  );
}

/** `toMs` and `before` make one upper bound: given both, SQLite would start each page's search from `toMs`. */
function upTo({ timeMs, id }: AuditTable, { toMs, before }: AuditSearch): SQL | undefined {
  if (!before) return toMs === undefined ? undefined : lte(timeMs, toMs);
  return and(
    lte(timeMs, Math.min(before.timeMs, toMs ?? before.timeMs)),
    sql`(+${timeMs} < ${before.timeMs} or +${id} < ${before.id})`,
  );
}

/** 0 while the table is empty. */
export function readLastAuditId(db: Db, table: AuditTable): number {
  const last = db
    .select({ id: max(table.id) })
    .from(table)
    .get();
  return Number(last?.id ?? 0);
}

const MOST_VALUES = 500;

/** Every action or actor in the table, found by stepping through an index from each value to the next. */
export function listAuditValues(db: Db, table: AuditTable, field: "action" | "actor"): string[] {
  const firstAfter = (value: string) =>
    db
      .select({ value: min(sql`${table[field]}`) })
      .from(table)
      .where(gt(table[field], value))
      .get()?.value;
  const values: string[] = [];
  for (let value = firstAfter(""); value && values.length < MOST_VALUES; value = firstAfter(value)) values.push(value);
  return values;
}
