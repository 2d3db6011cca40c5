// The staff file's half of an erasure. It follows the world's list, so it needs no word from whoever sent the command.
import { ERASED_NAME } from "@sexton/sim";
import { type Db, type Erasure, Erasures, inPages, writeTogether } from "@sexton/sqlite";
import { and, eq, gt, sql } from "drizzle-orm";
import { appendStaffAudit } from "../audit.ts";
import { knownErasures } from "../erasures.ts";
import { incidents, notes, requests } from "../requests/schema.ts";
import { staffAudit } from "../schema.ts";

const APPLIED = "player.erase";
const PAGE_ROWS = 2000;

/** Takes the world's erasures that `knownErasures` lacks, and applies each that has no audit row here, with that row. */
export function applyErasures(db: Db, added: readonly Erasure[]): void {
  const { all } = knownErasures(db).add(added);
  const unapplied = () => all.slice(all.findLastIndex((erasure) => isApplied(db, erasure)) + 1);
  if (unapplied().length === 0) return;
  // Overwrites what is deleted, which would otherwise stay in the file's free space.
  db.$client.pragma("secure_delete = on");
  writeTogether(db, () => {
    // Again, since another process may have been first.
    const pending = unapplied();
    const erased = new Erasures().add(pending);
    maskIncidents(db, erased);
    const isComplete = maskRequests(db, erased);
    for (const { playerId, tick } of pending) {
      const notesDeleted = db.delete(notes).where(eq(notes.playerId, playerId)).run().changes;
      // A row without the tick accounts for the notes, and leaves the erasure to be applied again.
      const details = isComplete ? { tick, notesDeleted } : { notesDeleted };
      if (isComplete || notesDeleted > 0) appendStaffAudit(db, { action: APPLIED, playerId, details });
    }
  });
}

function isApplied(db: Db, { playerId, tick }: Erasure): boolean {
  // The plus keeps SQLite on the player's index.
  const isItsRow = sql`+${staffAudit.action} = ${APPLIED} and ${staffAudit.details} ->> 'tick' = ${tick}`;
  const rows = db.select({ id: staffAudit.id }).from(staffAudit);
  return rows.where(and(eq(staffAudit.playerId, playerId), isItsRow)).get() !== undefined;
}

const differs = (one: object, other: object) => JSON.stringify(one) !== JSON.stringify(other);

function maskIncidents(db: Db, erased: Erasures): void {
  const { id, reason, ticket } = incidents;
  for (const incident of db.select({ id, reason, ticket }).from(incidents).all()) {
    const masked = erased.maskRow(incident, {});
    if (differs(incident, masked)) db.update(incidents).set(masked).where(eq(id, incident.id)).run();
  }
}

/** Gives false if a request had to keep a name for now. */
function maskRequests(db: Db, erased: Erasures): boolean {
  const { id, state, playerId, playerName, reason, ticket, approvalNote, closingNote } = requests;
  const read = (afterId = 0) =>
    db
      .select({ id, state, playerId, playerName, reason, ticket, approvalNote, closingNote })
      .from(requests)
      .where(gt(id, afterId))
      .orderBy(id)
      .limit(PAGE_ROWS)
      .all();
  let isComplete = true;
  for (const request of inPages<ReturnType<typeof read>[number]>((last) => read(last?.id))) {
    const mask = (text: string | null) => text && erased.maskText(text, request);
    const inCommand = { reason: erased.maskText(request.reason, request), ticket: mask(request.ticket) };
    // A command that may have run must be sent again just as it was, or the worker takes it for another.
    const mustWait = request.state === "sending" && differs(request, { ...request, ...inCommand });
    if (mustWait) isComplete = false;
    const masked = {
      ...request,
      ...(!mustWait && inCommand),
      playerName: erased.lastOf(request.playerId) ? ERASED_NAME : request.playerName,
      approvalNote: mask(request.approvalNote),
      closingNote: mask(request.closingNote),
    };
    if (differs(request, masked)) db.update(requests).set(masked).where(eq(id, request.id)).run();
  }
  return isComplete;
}
