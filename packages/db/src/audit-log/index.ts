// The world's audit rows and the staff file's, read as one log.
import { and, desc, eq, gt, gte, inArray, isNotNull, lte, min, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import type { AuditRow } from "../audit/world-audit.ts";
import type { Db } from "../connection/connect.ts";
import { readPlayerName } from "../live/names.ts";
import { PAGE_ROWS, type Page, toPage } from "../live/page.ts";
import { audit, players } from "../schema/index.ts";
import { staffAudit } from "../staff/schema.ts";

/** The world's file is missing until its worker first runs. */
export interface AuditFiles {
  world?: Db;
  staff?: Db;
}

const TABLES = { world: audit, staff: staffAudit };
type Source = keyof typeof TABLES;
const SOURCES: Source[] = ["world", "staff"];

export interface LogEntry extends Omit<AuditRow, "tick"> {
  source: Source;
  /** Null in the staff file's rows. */
  tick: number | null;
  playerName: string | null;
}

export interface AuditFilter {
  action?: string;
  /** An id, or a whole name in any case. */
  player?: string;
  actor?: string;
  /** Only what some person did. */
  staffOnly?: boolean;
  outcome?: "succeeded" | "failed";
  /** Both ends are included. */
  fromMs?: number;
  toMs?: number;
}

export const AUDIT_CURSOR = /^(\d{1,15})\.(world|staff)\.(\d{1,15})$/;

/** Newest first. Within a millisecond the world's rows come before the staff file's, and higher ids before lower. */
function newestFirst(a: LogEntry, b: LogEntry): number {
  return b.timeMs - a.timeMs || SOURCES.indexOf(a.source) - SOURCES.indexOf(b.source) || b.id - a.id;
}

/**
 * The rows of `source` up to `toMs` that come after the cursor, in the order above. The two make one upper bound:
 * given both, SQLite would start each page's search from `toMs`.
 */
function upTo(source: Source, { toMs, cursor = "" }: { toMs?: number; cursor?: string }): SQL | undefined {
  const { timeMs, id } = TABLES[source];
  const [, cursorTime, cursorSource, cursorId] = AUDIT_CURSOR.exec(cursor) ?? [];
  if (cursorTime === undefined) return toMs === undefined ? undefined : lte(timeMs, toMs);
  const cursorMs = Number(cursorTime);
  const idLimit = source === cursorSource ? Number(cursorId) : source === "staff" ? Number.MAX_SAFE_INTEGER : 0;
  return and(lte(timeMs, Math.min(cursorMs, toMs ?? cursorMs)), sql`(+${timeMs} < ${cursorMs} or +${id} < ${idLimit})`);
}

function matching(source: Source, filter: AuditFilter, playerIds: string[] | undefined): SQL | undefined {
  const { action, actor, staffOnly, outcome, fromMs } = filter;
  const table = TABLES[source];
  // SQLite has no statistics here, and would as soon read every LOOT_SUCCESS as one player's rows. A unary plus keeps
  // it off a column's indexes, which leaves it the narrowest: the player's, then the actor's.
  const column = (name: SQLiteColumn, outranked: boolean) => (outranked ? sql`+${name}` : sql`${name}`);
  const byPlayer = playerIds !== undefined;
  const byPerson = byPlayer || actor !== undefined || staffOnly === true;
  return and(
    playerIds && inArray(table.playerId, playerIds),
    actor === undefined ? undefined : eq(column(table.actor, byPlayer), actor),
    staffOnly ? isNotNull(column(table.actor, byPlayer)) : undefined,
    action === undefined ? undefined : eq(column(table.action, byPerson), action),
    // Spelt out, as the partial index on failures needs.
    outcome && sql`${column(table.success, byPerson)} = ${sql.raw(outcome === "failed" ? "0" : "1")}`,
    fromMs === undefined ? undefined : gte(table.timeMs, fromMs),
  );
}

const MOST_NAMESAKES = 100;

function playerIdsFor(world: Db | undefined, text: string): string[] {
  const named = sql`${players.name} = ${text} collate nocase`;
  const namesakes =
    world?.select({ id: players.playerId }).from(players).where(named).limit(MOST_NAMESAKES).all() ?? [];
  return [...new Set([text, ...namesakes.map(({ id }) => id)])];
}

export function listAuditLog(
  files: AuditFiles,
  query: AuditFilter & { cursor?: string },
  size = PAGE_ROWS,
): Page<LogEntry> {
  const { world } = files;
  const playerIds = query.player === undefined ? undefined : playerIdsFor(world, query.player);
  const nameOf = (playerId: string | null) => (playerId !== null && world ? readPlayerName(world, playerId) : playerId);

  const entries = SOURCES.flatMap((source) => {
    const table = TABLES[source];
    const rows = files[source]
      ?.select()
      .from(table)
      .where(and(matching(source, query, playerIds), upTo(source, query)))
      .orderBy(desc(table.timeMs), desc(table.id))
      .limit(size + 1)
      .all();
    return (rows ?? []).map((row) => ({
      tick: null,
      approvedBy: null,
      ...row,
      source,
      playerName: nameOf(row.playerId),
    }));
  });
  return toPage(entries.sort(newestFirst), size, ({ timeMs, source, id }) => `${timeMs}.${source}.${id}`);
}

const MOST_CHOICES = 500;

/** Every action or actor in the log, found by stepping through an index from each value to the next. */
export function listAuditValues(files: AuditFiles, field: "action" | "actor"): string[] {
  const values = new Set<string>();
  for (const source of SOURCES) {
    const table = TABLES[source];
    const firstAfter = (value: string) =>
      files[source]
        ?.select({ value: min(table[field]) })
        .from(table)
        .where(gt(table[field], value))
        .get()?.value;
    for (let value = firstAfter(""); value && values.size < MOST_CHOICES; value = firstAfter(value)) values.add(value);
  }
  return [...values].sort();
}
