import { and, desc, eq, lt } from "drizzle-orm";
import { type Db, writeTogether } from "../../connection/connect.ts";
import { type Page, toPage } from "../../live/page.ts";
import { UserError } from "../../user-error.ts";
import { appendStaffAudit } from "../audit.ts";
import { notes } from "./schema.ts";

export type Note = typeof notes.$inferSelect;

const NOTES_PER_PAGE = 10;

/** The same note sent again under its `intentId` is kept once. */
export function addNote(db: Db, note: Omit<Note, "id" | "timeMs">): void {
  writeTogether(db, () => {
    const earlier = db.select().from(notes).where(eq(notes.intentId, note.intentId)).get();
    if (earlier?.text === note.text) return;
    if (earlier) throw new UserError("The note was saved as you first wrote it. Reload the page to add another.");
    db.insert(notes)
      .values({ ...note, timeMs: Date.now() })
      .run();
    appendStaffAudit(db, { action: "note.add", actor: note.author, playerId: note.playerId, reason: note.text });
  });
}

/** Newest first. */
export function pageNotes(db: Db, playerId: string, beforeId = Number.MAX_SAFE_INTEGER): Page<Note> {
  const rows = db
    .select()
    .from(notes)
    .where(and(eq(notes.playerId, playerId), lt(notes.id, beforeId)))
    .orderBy(desc(notes.id))
    .limit(NOTES_PER_PAGE + 1)
    .all();
  return toPage(rows, NOTES_PER_PAGE, ({ id }) => id);
}
