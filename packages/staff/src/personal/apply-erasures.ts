// The staff file's half of an erasure. It follows each world's list, so it needs no word from whoever sent the command.
import { ERASED_NAME } from "@sexton/sim";
import { type Db, type Erasure, Erasures, inPages, writeTogether } from "@sexton/sqlite";
import { and, eq, gt, sql } from "drizzle-orm";
import { appendStaffAudit } from "../audit.ts";
import { asErasure } from "../erasures.ts";
import { callBacks, incidents, notes, requests } from "../requests/schema.ts";
import { staffAudit } from "../schema.ts";
import { maskDeliveries } from "../webhooks/erasing.ts";
import { erasures } from "./schema.ts";

/** The audit row that accounts for deleted notes. With a `tick`, it says that the erasure of that tick was applied. */
export const ERASE_ACTION = "player.erase";
const PAGE_ROWS = 2000;

/** Keeps those of a world's erasures that are new here, and applies each that hasn't been, with an audit row. */
export function applyErasures(db: Db, worldId: string, told: readonly Erasure[]): void {
  if (told.length > 0) {
    writeTogether(db, () => {
      for (const { playerId, tick, timeMs, digests, mostWords } of told) {
        const erasure = { worldId, playerId, tick, timeMs, digests, mostWords };
        db.insert(erasures)
          .values({ ...erasure, applied: isAudited(db, erasure) })
          .onConflictDoNothing()
          .run();
      }
    });
  }
  const unapplied = and(sql`applied = 0`, eq(erasures.worldId, worldId));
  const readPending = () => db.select().from(erasures).where(unapplied).orderBy(erasures.id).all();
  if (readPending().length === 0) return;
  writeTogether(db, () => {
    overwriteDeletions(db);
    // Again, since another process may have been first.
    const pending = readPending();
    const isComplete = maskRecords(db, worldId, new Erasures().add(pending.map(asErasure)));
    for (const { playerId, tick } of pending) {
      const notesDeleted = deleteNotes(db, worldId, playerId);
      const details = isComplete ? { tick, notesDeleted } : { notesDeleted };
      if (isComplete || notesDeleted > 0) appendStaffAudit(db, { action: ERASE_ACTION, worldId, playerId, details });
    }
    if (isComplete) db.update(erasures).set({ applied: true }).where(unapplied).run();
  });
}

/** The notes of every world, which needs none of them to be up, or even to exist any more. */
export function eraseNotes(db: Db, playerId: string, mayErase: (worldId: string) => boolean): void {
  writeTogether(db, () => {
    overwriteDeletions(db);
    const worlds = db.selectDistinct({ worldId: notes.worldId }).from(notes).where(eq(notes.playerId, playerId)).all();
    for (const { worldId } of worlds.filter(({ worldId }) => mayErase(worldId))) {
      const details = { notesDeleted: deleteNotes(db, worldId, playerId) };
      appendStaffAudit(db, { action: ERASE_ACTION, worldId, playerId, details });
    }
  });
}

/** What is deleted would otherwise stay in the file's free space. */
export const overwriteDeletions = (db: Db) => void db.$client.pragma("secure_delete = on");

const deleteNotes = (db: Db, worldId: string, playerId: string) =>
  db
    .delete(notes)
    .where(and(eq(notes.playerId, playerId), eq(notes.worldId, worldId)))
    .run().changes;

/** Whether this file's audit log says that it was applied. */
export function isAudited(db: Db, erasure: { worldId: string; playerId: string; tick: number }): boolean {
  // The plus keeps SQLite on the player's index.
  const isItsRow = sql`+${staffAudit.action} = ${ERASE_ACTION} and ${staffAudit.details} ->> 'tick' = ${erasure.tick}`;
  const isItsPlayer = and(eq(staffAudit.playerId, erasure.playerId), eq(staffAudit.worldId, erasure.worldId));
  return db.select({ id: staffAudit.id }).from(staffAudit).where(and(isItsPlayer, isItsRow)).get() !== undefined;
}

interface Authored {
  worldId: string;
  playerId?: string;
  timeMs: number;
}
type Mask = (text: string, about: Authored) => string;

/** Gives false if a request had to keep a name for now. */
function maskRecords(db: Db, worldId: string, erased: Erasures): boolean {
  // A world can bring old erasures to the fleet, which have no bearing on what was written in the others since.
  const mask: Mask = (text, about) =>
    erased.maskText(text, { playerId: about.playerId, timeMs: about.worldId === worldId ? undefined : about.timeMs });
  const isErased = (about: Authored) => {
    const erasure = erased.lastOf(about.playerId);
    return erasure !== undefined && (about.worldId === worldId || about.timeMs <= erasure.timeMs);
  };
  maskIncidents(db, mask);
  maskCallBacks(db, mask);
  maskDeliveries(db, mask, isErased);
  return maskRequests(db, mask, isErased);
}

const differs = (one: object, other: object) => JSON.stringify(one) !== JSON.stringify(other);

function maskIncidents(db: Db, mask: Mask): void {
  for (const { id, reason, ticket, worldId, startedAtMs: timeMs } of db.select().from(incidents).all()) {
    const masked = { reason: mask(reason, { worldId, timeMs }), ticket: ticket && mask(ticket, { worldId, timeMs }) };
    if (differs({ reason, ticket }, masked)) db.update(incidents).set(masked).where(eq(incidents.id, id)).run();
  }
}

function maskCallBacks(db: Db, mask: Mask): void {
  for (const { worldId, playerId, reason, askedAtMs: timeMs } of db.select().from(callBacks).all()) {
    db.update(callBacks)
      .set({ reason: mask(reason, { worldId, playerId, timeMs }) })
      .where(and(eq(callBacks.playerId, playerId), eq(callBacks.reason, reason)))
      .run();
  }
}

function maskRequests(db: Db, maskText: Mask, isErased: (about: Authored) => boolean): boolean {
  const { id, worldId, state, playerId, playerName, reason, ticket, approvalNote, closingNote, requestedAtMs } =
    requests;
  const read = (afterId = 0) =>
    db
      .select({ id, worldId, state, playerId, playerName, reason, ticket, approvalNote, closingNote, requestedAtMs })
      .from(requests)
      .where(gt(id, afterId))
      .orderBy(id)
      .limit(PAGE_ROWS)
      .all();
  let isComplete = true;
  for (const request of inPages<ReturnType<typeof read>[number]>((last) => read(last?.id))) {
    const about = { ...request, timeMs: request.requestedAtMs };
    const mask = (text: string | null) => text && maskText(text, about);
    const inCommand = { reason: maskText(request.reason, about), ticket: mask(request.ticket) };
    // A command that may have run must be sent again just as it was, or the worker takes it for another.
    const mustWait = request.state === "sending" && differs(request, { ...request, ...inCommand });
    if (mustWait) isComplete = false;
    const masked = {
      ...request,
      ...(!mustWait && inCommand),
      playerName: isErased(about) ? ERASED_NAME : request.playerName,
      approvalNote: mask(request.approvalNote),
      closingNote: mask(request.closingNote),
    };
    if (differs(request, masked)) db.update(requests).set(masked).where(eq(id, request.id)).run();
  }
  return isComplete;
}
