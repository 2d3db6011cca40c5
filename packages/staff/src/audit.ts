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
  readLastAuditId,
  readTogether,
  searchAudit,
  writeTogether,
} from "@sexton/sqlite";
import { gt } from "drizzle-orm";
import { knownErasures } from "./erasures.ts";
import { auditEnd, staffAudit } from "./schema.ts";

const PAGE_ROWS = 2000;

export interface StaffAuditEntry {
  /** `noun.verb`, such as `auth.signIn`. Those that start with `staff.` are the world's. */
  action: string;
  actor?: string;
  playerId?: string;
  deathId?: string;
  reason?: string;
  ticket?: string;
  /** Marks the row as a failure. */
  failureReason?: string;
  details?: Record<string, unknown>;
}

type UnhashedRow = Omit<typeof staffAudit.$inferSelect, "hash">;

/** The order is part of the stored format. */
function hashedFields(row: UnhashedRow): unknown[] {
  const { id, timeMs, action, success, failureReason, playerId, deathId, actor, reason, ticket, details } = row;
  return [id, timeMs, action, success, failureReason, playerId, deathId, actor, reason, ticket, details];
}

/** As SQLite will give it back: UTF-8 can't hold a lone surrogate, and the row would then fail its hash. */
const stored = (text: string | undefined) => (text === undefined ? null : Buffer.from(text).toString());

const readEnd = (db: Db) => db.select().from(auditEnd).get() ?? { id: 0, hash: CHAIN_START };

/** Adds a row to the staff file's chain. Call it inside the `writeTogether` of the change that it records. */
export function appendStaffAudit(db: Db, entry: StaffAuditEntry): void {
  writeTogether(db, () => {
    const end = readEnd(db);
    const row: UnhashedRow = {
      id: end.id + 1,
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
    };
    const hash = chainHash(end.hash, hashedFields(row));
    db.insert(staffAudit)
      .values({ ...row, hash })
      .run();
    db.delete(auditEnd).run();
    db.insert(auditEnd).values({ id: row.id, hash }).run();
  });
}

export const searchStaffAudit = (db: Db, search: AuditSearch) =>
  searchAudit(db, staffAudit, search).map((row) => maskStaffRow(db, row));

/** A row as it may be shown. The oldest rows of notes hold the note's text as their reason. */
export function maskStaffRow(db: Db, row: typeof staffAudit.$inferSelect): typeof row {
  const erased = knownErasures(db);
  const holdsErasedNote = row.action === "note.add" && row.reason !== null && erased.lastOf(row.playerId);
  if (holdsErasedNote) return { ...row, reason: MASK };
  // These are about staff, one of whom may share a name with a player.
  return /^(auth|account)\./.test(row.action) ? row : erased.maskRow(row);
}

export const readLastStaffAuditId = (db: Db) => readLastAuditId(db, staffAudit);

export const listStaffAuditValues = (db: Db, field: "action" | "actor") => listAuditValues(db, staffAudit, field);

function* links(db: Db): Generator<ChainLink> {
  const rows = inPages<typeof staffAudit.$inferSelect>((last) =>
    db
      .select()
      .from(staffAudit)
      .where(gt(staffAudit.id, last?.id ?? 0))
      .orderBy(staffAudit.id)
      .limit(PAGE_ROWS)
      .all(),
  );
  for (const row of rows) yield { id: row.id, hash: row.hash, fields: hashedFields(row) };
}

/** Checks the staff file's audit chain. A folder whose console has never run has none, which is no problem. */
export function verifyStaffAudit(dataDir: string): { rows: number; problems: string[] } {
  const file = dataFiles(dataDir).staff;
  if (!existsSync(file)) return { rows: 0, problems: [] };
  return explainingProblems(file, () => {
    const db = connect(file, { readonly: true });
    try {
      return readTogether(db, () => checkChain("staff audit log", links(db), readEnd(db).hash));
    } finally {
      db.$client.close();
    }
  });
}
