import type { Catalog } from "@sexton/sim";
import { eq } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import { damaged } from "../connection/problems.ts";
import { perConnection } from "../connection/statements.ts";
import { catalogs, world } from "../schema/index.ts";

export type WorldMeta = typeof world.$inferSelect;

const selectWorld = perConnection((db) => db.select().from(world).prepare());

export function readMeta(db: Db): WorldMeta {
  const meta = selectWorld(db).get();
  if (!meta) throw damaged(db.$client.name, "it holds no world");
  return meta;
}

/** A stored catalog never changes, so callers may cache it by its id. */
export function readCatalog(db: Db, catalogId: number = readMeta(db).catalogId): Catalog {
  const row = db.select().from(catalogs).where(eq(catalogs.id, catalogId)).get();
  if (!row) throw damaged(db.$client.name, "its manifests are missing");
  return row.catalog;
}

/** Makes `catalog` the world's own, storing it unless it already is. Returns its id. */
export function adoptCatalog(db: Db, catalog: Catalog): number {
  const current = readMeta(db).catalogId;
  if (JSON.stringify(readCatalog(db, current)) === JSON.stringify(catalog)) return current;
  const { catalogId } = db.insert(catalogs).values({ catalog }).returning({ catalogId: catalogs.id }).get();
  db.update(world).set({ catalogId }).run();
  return catalogId;
}
