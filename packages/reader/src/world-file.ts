import { existsSync } from "node:fs";
import { openWorldReader, readCatalog, readMeta, UnconvertedWorld, type WorldMeta } from "@sexton/db";
import { type CatalogIndex, indexCatalog } from "@sexton/sim";
import { type Db, dataFiles, readTogether } from "@sexton/sqlite";
import { TRPCError } from "@trpc/server";

/** A world at one tick. */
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

  get exists(): boolean {
    return this.#db !== undefined || existsSync(dataFiles(this.#dataDir).world);
  }

  /** One transaction, so that a commit between two reads can't make them disagree. */
  read<Answer>(answer: (world: World) => Answer): Answer {
    if (!this.exists) {
      const message = "No worker has run on this data folder yet. This page fills in when one starts.";
      throw new TRPCError({ code: "PRECONDITION_FAILED", message });
    }
    this.#db ??= this.#open();
    const db = this.#db;
    return readTogether(db, () => {
      const meta = readMeta(db);
      if (this.#catalog?.id !== meta.catalogId) {
        this.#catalog = { id: meta.catalogId, index: indexCatalog(readCatalog(db, meta.catalogId)) };
      }
      return answer({ db, meta, catalog: this.#catalog.index });
    });
  }

  close(): void {
    this.#db?.$client.close();
  }

  #open(): Db {
    try {
      return openWorldReader(this.#dataDir);
    } catch (error) {
      if (error instanceof UnconvertedWorld)
        throw new TRPCError({ code: "PRECONDITION_FAILED", message: error.message });
      throw error;
    }
  }
}
