// An import gives requests and incidents new numbers, while tickets and links still have the old ones.
import type { Db } from "@sexton/sqlite";
import { and, eq, ne } from "drizzle-orm";
import { incidents, requests } from "./schema.ts";

const TABLES = { request: requests, incident: incidents };

/** The number here of what the world's own console knew as `formerId`, if that is another. */
export function findRenumbered(db: Db, kind: keyof typeof TABLES, worldId: string, formerId: number) {
  const table = TABLES[kind];
  const wasKnownAs = and(eq(table.formerId, formerId), eq(table.worldId, worldId), ne(table.id, formerId));
  return db.select({ id: table.id }).from(table).where(wasKnownAs).get()?.id;
}
