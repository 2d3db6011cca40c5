import { existsSync, statSync } from "node:fs";
import { openWorldReader, readCatalog, readMeta, UnconvertedWorld, type WorldMeta } from "@sexton/db";
import { type CatalogIndex, indexCatalog } from "@sexton/sim";
import { type Db, dataFiles, migrationsPending, perConnection, readTogether, sqliteCode } from "@sexton/sqlite";
import { TRPCError } from "@trpc/server";

/** A world at one tick. */
export interface World {
  /** Read-only. */
  db: Db;
  meta: WorldMeta;
  catalog: CatalogIndex;
}

/** The world's database, which the worker may not have made yet, and which may be migrated or replaced meanwhile. */
export class WorldFile {
  readonly #dataDir: string;
  readonly #path: string;
  #open: { db: Db; inode: string; schema: unknown; worldId?: string } | undefined;
  #catalog: { id: number; index: CatalogIndex } | undefined;

  constructor(dataDir: string) {
    this.#dataDir = dataDir;
    this.#path = dataFiles(dataDir).world;
  }

  get exists(): boolean {
    const exists = existsSync(this.#path);
    // An open file that has been deleted would keep its room on the disk.
    if (!exists) this.close();
    return exists;
  }

  /** Read once for each file, since it never changes. Throws as `read` does. */
  get worldId(): string {
    const open = this.#connect();
    open.worldId ??= this.read(({ meta }) => meta.worldId);
    return open.worldId;
  }

  /** One transaction, so that a commit between two reads can't make them disagree. */
  read<Answer>(answer: (world: World) => Answer): Answer {
    const { db } = this.#connect();
    try {
      return readTogether(db, () => {
        const meta = readMeta(db);
        if (this.#catalog?.id !== meta.catalogId) {
          this.#catalog = { id: meta.catalogId, index: indexCatalog(readCatalog(db, meta.catalogId)) };
        }
        return answer({ db, meta, catalog: this.#catalog.index });
      });
    } catch (error) {
      if (sqliteCode(error) !== "SQLITE_ERROR" || migrationsPending(db, "world") === 0) throw error;
      throw notReady("This world's file is an older release's. This release's worker upgrades it as it starts.");
    }
  }

  close(): void {
    this.#open?.db.$client.close();
    this.#open = undefined;
    this.#catalog = undefined;
  }

  #connect() {
    if (!this.exists) throw notReady("No worker has run on this data folder yet. This page fills in when one starts.");
    // Read before opening: if the file is replaced in between, the next question then opens it again.
    const { dev, ino } = statSync(this.#path, { bigint: true });
    const inode = `${dev}:${ino}`;
    if (this.#open?.inode === inode && this.#open.schema === schemaOf(this.#open.db)) return this.#open;
    this.close();
    try {
      const db = openWorldReader(this.#dataDir);
      this.#open = { db, inode, schema: schemaOf(db) };
      return this.#open;
    } catch (error) {
      throw error instanceof UnconvertedWorld ? notReady(error.message) : error;
    }
  }
}

const selectSchema = perConnection(({ $client }) => $client.prepare("pragma schema_version").pluck());
const schemaOf = (db: Db) => selectSchema(db).get();
const notReady = (message: string) => new TRPCError({ code: "PRECONDITION_FAILED", message });
