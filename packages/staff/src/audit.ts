import { existsSync } from "node:fs";
import {
  type AuditSearch,
  CHAIN_START,
  type ChainLink,
  chainHash,
  checkChain,
  connect,
  type Db,
  dataFiles,
  explainingProblems,
  inPages,
  listAuditValues,
  MASK,
  perConnection,
  prepareInsert,
  readLastAuditId,
  readTogether,
  searchAudit,
  writeTogether,
} from "@sexton/sqlite";
import { getTableColumns, gt, isNull, or, sql } from "drizzle-orm";
import { knownErasures } from "./erasures.ts";
import { auditEnd, oldRecords, staffAudit } from "./schema.ts";
import { inWorlds, type Worlds } from "./worlds.ts";

const PAGE_ROWS = 2000;

export interface StaffAuditEntry {
  /** `noun.verb`, such as `auth.signIn`. Those that start with `staff.` are the world's. */
  action: string;
  /** Left out for what concerns the whole console. */
  worldId?: string;
  actor?: string;
  playerId?: string;
  deathId?: string;
  reason?: string;
  ticket?: string;
  /** Marks the row as a failure. */
  failureReason?: string;
  details?: Record<string, unknown>;
}

export type StaffAuditRow = typeof staffAudit.$inferSelect;
type UnhashedRow = Omit<StaffAuditRow, "hash">;

/** The order is part of the stored format, as is that a row with neither a world nor an origin has no field for them. */
function hashedFields(row: UnhashedRow): unknown[] {
  const { id, timeMs, action, success, failureReason, playerId, deathId, actor, reason, ticket, details } = row;
  const fields = [id, timeMs, action, success, failureReason, playerId, deathId, actor, reason, ticket, details];
  return row.worldId === null && row.origin === null ? fields : [...fields, row.worldId, row.origin];
}

/** As SQLite will give it back: UTF-8 can't hold a lone surrogate, and the row would then fail its hash. */
const stored = (text: string | undefined) => (text === undefined ? null : Buffer.from(text).toString());

const readEnd = (db: Db) => db.select().from(auditEnd).get() ?? { id: 0, hash: CHAIN_START };

/** Adds a row to the staff file's chain. Call it inside the `writeTogether` of the change that it records. */
export function appendStaffAudit(db: Db, entry: StaffAuditEntry): void {
  extendChain(db, [
    {
      timeMs: Date.now(),
      action: entry.action,
      success: entry.failureReason === undefined,
      failureReason: stored(entry.failureReason),
      playerId: stored(entry.playerId),
      deathId: stored(entry.deathId),
      actor: stored(entry.actor),
      reason: stored(entry.reason),
      ticket: stored(entry.ticket),
      details: entry.details ?? {},
      worldId: stored(entry.worldId),
      origin: null,
    },
  ]);
}

const insertRows = perConnection((db) => prepareInsert(db, staffAudit));

/** Gives the number of rows. */
export function extendChain(db: Db, rows: Iterable<Omit<UnhashedRow, "id">>): number {
  return writeTogether(db, () => {
    const start = readEnd(db);
    let end = start;
    for (const fields of rows) {
      const row = { ...fields, id: end.id + 1 };
      end = { id: row.id, hash: chainHash(end.hash, hashedFields(row)) };
      insertRows(db)([{ ...row, hash: end.hash }]);
    }
    db.delete(auditEnd).run();
    db.insert(auditEnd).values(end).run();
    return end.id - start.id;
  });
}

/** The rows of `worlds`, and those that concern the whole console. */
export function searchStaffAudit(db: Db, search: AuditSearch, worlds: Worlds = null): StaffAuditRow[] {
  const ofWorlds = inWorlds(staffAudit.worldId, worlds);
  const rows = searchAudit(db, staffAudit, search, ofWorlds && or(isNull(staffAudit.worldId), ofWorlds));
  return rows.map((row) => maskStaffRow(db, { ...row, details: { ...row.details, ...row.origin?.renumbered } }));
}

/** A row as it may be shown. The oldest rows of notes hold the note's text as their reason. */
export function maskStaffRow(db: Db, row: StaffAuditRow): StaffAuditRow {
  const erased = knownErasures(db);
  const holdsErasedNote = row.action === "note.add" && row.reason !== null && erased.lastOf(row.playerId);
  if (holdsErasedNote) return { ...row, reason: MASK };
  // These are about staff, one of whom may share a name with a player.
  return /^(auth|account|key|webhook)\./.test(row.action) ? row : erased.maskRow(row);
}

export const readLastStaffAuditId = (db: Db) => readLastAuditId(db, staffAudit);

export const listStaffAuditValues = (db: Db, field: "action" | "actor") => listAuditValues(db, staffAudit, field);

/** False for a file of an older format, which `verify` reads as it is. */
export const namesWorlds = (db: Db) =>
  db.$client.prepare("select 1 from pragma_table_info('audit') where name = 'world_id'").get() !== undefined;

/** Every row, oldest first, each with the world that its hash covers. The file may be of an older format. */
export function* readChain(db: Db): Generator<{ row: StaffAuditRow; hashedWorldId: string | null }> {
  const isCurrent = namesWorlds(db);
  const lastOldId = isCurrent ? (db.select().from(oldRecords).get()?.lastAuditId ?? 0) : 0;
  const absent = { worldId: sql<null>`null`, origin: sql<null>`null` };
  const rows = inPages<StaffAuditRow>((last) =>
    db
      .select({ ...getTableColumns(staffAudit), ...(isCurrent ? {} : absent) })
      .from(staffAudit)
      .where(gt(staffAudit.id, last?.id ?? 0))
      .orderBy(staffAudit.id)
      .limit(PAGE_ROWS)
      .all(),
  );
  for (const row of rows) yield { row, hashedWorldId: row.id <= lastOldId ? null : row.worldId };
}

export function checkAudit(db: Db): { rows: number; problems: string[] } {
  const strangers: string[] = [];
  function* links(): Generator<ChainLink> {
    for (const { row, hashedWorldId } of readChain(db)) {
      if (!matchesOrigin(row)) strangers.push(`staff audit log: row ${row.id} is not the row that was imported`);
      yield { id: row.id, hash: row.hash, fields: hashedFields({ ...row, worldId: hashedWorldId }) };
    }
  }
  const { rows, problems } = checkChain("staff audit log", links(), readEnd(db).hash);
  return { rows, problems: [...problems, ...strangers] };
}

function matchesOrigin({ origin, ...row }: StaffAuditRow): boolean {
  if (!origin) return true;
  const { id, worldId, previousHash, hash } = origin;
  return chainHash(previousHash, hashedFields({ ...row, id, worldId, origin: null })) === hash;
}

/** Checks the staff file's audit chain. A folder whose console has never run has none, which is no problem. */
export function verifyStaffAudit(dataDir: string): { rows: number; problems: string[] } {
  const file = dataFiles(dataDir).staff;
  if (!existsSync(file)) return { rows: 0, problems: [] };
  return explainingProblems(file, () => {
    const db = connect(file, { readonly: true });
    try {
      return readTogether(db, () => checkAudit(db));
    } finally {
      db.$client.close();
    }
  });
}
