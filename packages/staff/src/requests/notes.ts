import { hash } from "node:crypto";
import { type Page, toPage, UserError } from "@sexton/protocol";
import { type Db, writeTogether } from "@sexton/sqlite";
import { and, desc, eq, lt } from "drizzle-orm";
import { appendStaffAudit } from "../audit.ts";
import { knownErasures } from "../erasures.ts";
import { inWorlds, type Worlds } from "../worlds.ts";
import { notes } from "./schema.ts";

export type Note = typeof notes.$inferSelect;

const NOTES_PER_PAGE = 10;

/** Without lone surrogates, which read back from SQLite as any number of replacement characters. */
export const hashOfNote = (text: string): string => hash("sha256", text.replace(/[\p{Surrogate}\ufffd]/gu, ""));

/** A note on one player may name another, who was erased since. */
export const maskNote = (db: Db, note: Note): Note => ({
  ...note,
  text: knownErasures(db).maskText(note.text, { timeMs: note.timeMs }),
});

/** The same note sent again under its `intentId` is kept once. */
export function addNote(db: Db, note: Omit<Note, "id" | "timeMs">): void {
  writeTogether(db, () => {
    const earlier = db.select().from(notes).where(eq(notes.intentId, note.intentId)).get();
    if (earlier?.text === note.text && earlier.worldId === note.worldId) return;
    if (earlier) throw new UserError("The note was saved as you first wrote it. Reload the page to add another.");
    db.insert(notes)
      .values({ ...note, timeMs: Date.now() })
      .run();
    appendStaffAudit(db, {
      action: "note.add",
      worldId: note.worldId,
      actor: note.author,
      playerId: note.playerId,
      details: { sha256: hashOfNote(note.text) },
    });
  });
}

/** Newest first. */
export function pageNotes(db: Db, worlds: Worlds, playerId: string, beforeId = Number.MAX_SAFE_INTEGER): Page<Note> {
  const rows = db
    .select()
    .from(notes)
    .where(and(eq(notes.playerId, playerId), lt(notes.id, beforeId), inWorlds(notes.worldId, worlds)))
    .orderBy(desc(notes.id))
    .limit(NOTES_PER_PAGE + 1)
    .all();
  return toPage(
    rows.map((note) => maskNote(db, note)),
    NOTES_PER_PAGE,
    ({ id }) => id,
  );
}
