import { existsSync } from "node:fs";
import { type Db, dataFiles, openWorldReader, readCatalog, readMeta, readTogether, type WorldMeta } from "@sexton/db";
import { type CatalogIndex, type ItemStack, indexCatalog, totalItems } from "@sexton/sim";
import { TRPCError } from "@trpc/server";

export interface World {
  /** Read-only. */
  db: Db;
  meta: WorldMeta;
  catalog: CatalogIndex;
}

/** The world's database, which the worker may not have made yet. */
export class WorldFile {
  readonly #dataDir: string;
  #db: Db | undefined;
  #catalog: { id: number; index: CatalogIndex } | undefined;

  constructor(dataDir: string) {
    this.#dataDir = dataDir;
  }

  find(): World | undefined {
    if (!this.#db && !existsSync(dataFiles(this.#dataDir).world)) return undefined;
    this.#db ??= openWorldReader(this.#dataDir);
    const meta = readMeta(this.#db);
    if (this.#catalog?.id !== meta.catalogId) {
      this.#catalog = { id: meta.catalogId, index: indexCatalog(readCatalog(this.#db, meta.catalogId)) };
    }
    return { db: this.#db, meta, catalog: this.#catalog.index };
  }

  open(): World {
    const world = this.find();
    if (world) return world;
    const message = "No worker has run on this data folder yet. This page fills in when one starts.";
    throw new TRPCError({ code: "PRECONDITION_FAILED", message });
  }

  close(): void {
    this.#db?.$client.close();
  }
}

/** Runs several reads against one tick, so that a commit between them can't make them disagree. */
export function readWorld<T>({ worldFile }: { worldFile: WorldFile }, read: (world: World) => T): T {
  return readTogether(worldFile.open().db, () => read(worldFile.open()));
}

export interface NamedItem extends ItemStack {
  name: string;
  /** Of one unit. */
  value: number;
}

/** With today's name and value. A death keeps those of its own day, in `carried`. */
export function nameItem({ items }: CatalogIndex, { itemId, quantity }: ItemStack): NamedItem {
  const definition = items.get(itemId);
  return { itemId, quantity, name: definition?.name ?? itemId, value: definition?.value ?? 0 };
}

/** One entry an item, however many stacks it was in. */
export function nameItems(catalog: CatalogIndex, stacks: readonly ItemStack[]): NamedItem[] {
  return totalItems(stacks).map((stack) => nameItem(catalog, stack));
}
