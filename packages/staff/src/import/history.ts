// Audit rows, and the notes and erasures that they account for.
import { UserError } from "@sexton/protocol";
import { CHAIN_START, type Db } from "@sexton/sqlite";
import { and, eq, lte } from "drizzle-orm";
import { extendChain, readChain, type StaffAuditRow } from "../audit.ts";
import { applyErasures, ERASE_ACTION, isAudited, overwriteDeletions } from "../personal/apply-erasures.ts";
import { erasureOrders, erasures } from "../personal/schema.ts";
import { hashOfNote } from "../requests/notes.ts";
import { notes } from "../requests/schema.ts";
import type { AuditOrigin } from "../schema.ts";
import type { Numbers } from "./requests.ts";

type NewRow = Omit<StaffAuditRow, "id" | "hash">;

/** Each row joins this file's chain with its own time, and with the hash that it had, which `verify` checks too. */
export function importHistory(source: Db, db: Db, worldId: string, numbers: Numbers) {
  const addedNotes = new Set<string>();
  function* accounted(rows: Iterable<NewRow>) {
    for (const row of rows) {
      const { action, actor, playerId, reason, details } = row;
      if (action === "note.add") addedNotes.add(noteKey(actor, playerId, reason ? hashOfNote(reason) : details.sha256));
      if (action === ERASE_ACTION && playerId !== null) deleteNotesUpTo(db, worldId, playerId, row.timeMs);
      yield row;
    }
  }
  const auditRows = extendChain(db, accounted(newRows(source, worldsByHash(db), worldId, numbers)));

  let noteCount = 0;
  for (const { id: _id, ...note } of source.select().from(notes).orderBy(notes.id).all()) {
    // One whose audit row was here already is either here too, or has been erased.
    if (addedNotes.has(noteKey(note.author, note.playerId, hashOfNote(note.text))))
      noteCount += db.insert(notes).values(note).onConflictDoNothing().run().changes;
  }
  if (auditRows > 0) importErasures(source, db, worldId);
  return { notes: noteCount, auditRows };
}

const noteKey = (...parts: unknown[]) => JSON.stringify(parts);

function deleteNotesUpTo(db: Db, worldId: string, playerId: string, timeMs: number): void {
  overwriteDeletions(db);
  db.delete(notes)
    .where(and(eq(notes.playerId, playerId), eq(notes.worldId, worldId), lte(notes.timeMs, timeMs)))
    .run();
}

/** The world of each row here, by the hash with which the row was first written. */
function worldsByHash(db: Db): Map<string, string | null> {
  const worlds = new Map<string, string | null>();
  for (const { row } of readChain(db)) worlds.set(row.origin?.hash ?? row.hash, row.worldId);
  return worlds;
}

function* newRows(source: Db, known: Map<string, string | null>, worldId: string, numbers: Numbers): Generator<NewRow> {
  let previousHash = CHAIN_START;
  for (const { row, hashedWorldId } of readChain(source)) {
    const { id, hash, ...fields } = row;
    const origin = row.origin ?? { id, worldId: hashedWorldId, previousHash, hash };
    previousHash = hash;
    const knownWorld = known.get(origin.hash);
    if (knownWorld && knownWorld !== worldId)
      throw new UserError(`These records are already here as those of the world ${knownWorld}, not ${worldId}.`);
    if (knownWorld === undefined)
      yield { ...fields, worldId, origin: { ...origin, renumbered: renumber(row, numbers) } };
  }
}

function renumber({ details, origin }: StaffAuditRow, numbers: Numbers): AuditOrigin["renumbered"] {
  const here = (field: keyof Numbers) => numbers[field].get(Number(origin?.renumbered[field] ?? details[field]));
  return { requestId: here("requestId"), incidentId: here("incidentId") };
}

/** One that this file has applied and the other hadn't is applied again, to what has just come in. */
function importErasures(source: Db, db: Db, worldId: string): void {
  for (const { id: _id, ...erasure } of source.select().from(erasures).orderBy(erasures.id).all())
    db.insert(erasures).values(erasure).onConflictDoNothing().run();
  for (const { id: _id, ...order } of source.select().from(erasureOrders).all())
    db.insert(erasureOrders).values(order).onConflictDoNothing().run();
  for (const erasure of db.select().from(erasures).where(eq(erasures.worldId, worldId)).all()) {
    if (!isAudited(source, erasure))
      db.update(erasures).set({ applied: false }).where(eq(erasures.id, erasure.id)).run();
  }
  applyErasures(db, worldId, []);
}
