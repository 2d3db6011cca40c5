import type { Catalog, Rules } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { damaged, perConnection } from "@sexton/sqlite";
import { eq } from "drizzle-orm";
import { catalogs, world } from "../schema/index.ts";

export type WorldMeta = typeof world.$inferSelect;

const selectWorld = perConnection((db) => db.select().from(world).prepare());

export function readMeta(db: Db): WorldMeta {
  const meta = selectWorld(db).get();
  if (!meta) throw damaged(db.$client.name, "it holds no world");
  return meta;
}

export type WorldHead = Pick<WorldMeta, "worldId" | "tick" | "catalogId">;

/** What every format stores in the same way. */
export function readHead(db: Db): WorldHead {
  const { worldId, tick, catalogId } = world;
  const head = db.select({ worldId, tick, catalogId }).from(world).get();
  if (!head) throw damaged(db.$client.name, "it holds no world");
  return head;
}

/** A stored catalog never changes, so callers may cache it by its id. */
export function readCatalog(db: Db, catalogId: number = readHead(db).catalogId): Catalog {
  const row = db.select().from(catalogs).where(eq(catalogs.id, catalogId)).get();
  if (!row) throw damaged(db.$client.name, "its manifests are missing");
  return row.catalog;
}

const lastRules = perConnection((): { catalogId?: number; rules?: Rules } => ({}));

/** The rules that the world runs on, without reading all of its manifests each time. */
export function readRules(db: Db): Rules {
  const [last, { catalogId }] = [lastRules(db), readMeta(db)];
  if (last.rules && last.catalogId === catalogId) return last.rules;
  return Object.assign(last, { catalogId, rules: readCatalog(db, catalogId).rules }).rules;
}

/** Makes `catalog` the world's own, storing it unless it already is. Returns its id. */
export function adoptCatalog(db: Db, catalog: Catalog): number {
  const current = readMeta(db).catalogId;
  if (JSON.stringify(readCatalog(db, current)) === JSON.stringify(catalog)) return current;
  storeCatalog(db, current + 1, catalog);
  return current + 1;
}

/** Call inside a transaction. Ids rise, which is how pruning knows the catalogs that no checkpoint leads to. */
export function storeCatalog(db: Db, catalogId: number, catalog: Catalog): void {
  db.insert(catalogs).values({ id: catalogId, catalog }).run();
  db.update(world).set({ catalogId }).run();
}
