import { readCatalog, readMeta } from "@sexton/db";
import { type CatalogIndex, indexCatalog } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";

/** Gives a function that gives the catalog which the world runs on, reading it again only after a reload. */
export function currentCatalogOf(db: Db): () => CatalogIndex {
  const read = (id: number) => ({ id, index: indexCatalog(readCatalog(db, id)) });
  let known = read(readMeta(db).catalogId);
  return () => {
    const { catalogId } = readMeta(db);
    if (catalogId !== known.id) known = read(catalogId);
    return known.index;
  };
}
