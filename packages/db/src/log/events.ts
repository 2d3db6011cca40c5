import type { WorldEvent } from "@sexton/protocol";
import { DamagedBlock, type Db, perConnection, prepareInsert, readTogether } from "@sexton/sqlite";
import { gte, sql } from "drizzle-orm";
import { eventPages } from "../schema/index.ts";
import { readMeta } from "../world/meta.ts";
import { packText, unpackText } from "./text.ts";

/** Bounds what a reader must unpack to get one event. */
const EVENTS_PER_PAGE = 2000;

const statements = perConnection((db) => {
  const fromSeq = gte(eventPages.lastSeq, sql.placeholder("seq"));
  return {
    insert: prepareInsert(db, eventPages),
    page: db.select().from(eventPages).where(fromSeq).orderBy(eventPages.lastSeq).limit(1).prepare(),
    start: db
      .select({ firstSeq: eventPages.firstSeq })
      .from(eventPages)
      .where(fromSeq)
      .orderBy(eventPages.lastSeq)
      .limit(1)
      .prepare(),
  };
});

type EventPage = typeof eventPages.$inferSelect;
type PageEnd = Pick<EventPage, "lastSeq" | "tick">;

const labelOf = ({ lastSeq, tick }: PageEnd) => `the page of tick ${tick} that ends with event ${lastSeq}`;

export const packEvents = (page: PageEnd, lines: string): Buffer => packText(lines, labelOf(page));

/** Each event's JSON. */
export function unpackEvents(page: EventPage): string[] {
  const { firstSeq, lastSeq } = page;
  const lines = unpackText(page.events, labelOf(page)).split("\n");
  if (lines.length === lastSeq - firstSeq + 1) return lines;
  throw new DamagedBlock(`the page of events ${firstSeq} to ${lastSeq} holds another number of them`);
}

export function logEvents(db: Db, tick: number, events: readonly WorldEvent[]): void {
  for (let from = 0; from < events.length; from += EVENTS_PER_PAGE) {
    const page = events.slice(from, from + EVENTS_PER_PAGE);
    const firstSeq = page[0]?.seq ?? 0;
    const lines = page.map((event) => JSON.stringify(event)).join("\n");
    const lastSeq = firstSeq + page.length - 1;
    statements(db).insert([{ firstSeq, lastSeq, tick, events: packEvents({ lastSeq, tick }, lines) }]);
  }
}

export interface StoredEvent {
  seq: number;
  json: string;
}

/**
 * The events that follow `after`, where 0 means the oldest kept. Undefined when the cursor is not in this
 * world's history: what followed it was pruned, or it was issued after the backup that the world came from.
 */
export function readEvents(db: Db, after: number, limit: number): StoredEvent[] | undefined {
  const { page, start } = statements(db);
  return readTogether(db, () => {
    const firstSeq = start.get({ seq: after })?.firstSeq ?? Number.POSITIVE_INFINITY;
    if (after !== 0 && firstSeq > after + 1 && after !== readMeta(db).counters.event) return undefined;

    const events: StoredEvent[] = [];
    for (let next = after + 1; events.length < limit; ) {
      const row = page.get({ seq: next });
      if (!row) break;
      for (const [offset, json] of unpackEvents(row).entries()) {
        const seq = row.firstSeq + offset;
        if (seq >= next && events.length < limit) events.push({ seq, json });
      }
      next = row.lastSeq + 1;
    }
    return events;
  });
}
