import { EventEmitter } from "node:events";
import { mkdir, rm } from "node:fs/promises";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import { PGlite, types } from "@electric-sql/pglite";
import {
  createPostgresBackend,
  DEFAULT_SCHEMA,
  type PgPool,
  type PgPoolClient,
  type PgQueryResult,
  Queue,
  runMigrations,
  Worker,
} from "bullmq";
import { CONSUMER_OPTIONS, PRODUCER_OPTIONS, QUEUE_NAME, type RunJob, type Store } from "./store.ts";

export async function openPgliteStore(
  { dir, afterFailure }: { dir: string; afterFailure: boolean },
  runJob: RunJob,
): Promise<Store> {
  // The store may be what failed, and its jobs hold no items, so nothing is lost by making it again.
  if (afterFailure) await rm(dir, { recursive: true, force: true });
  await mkdir(dir, { recursive: true });
  // BullMQ expects node-postgres's conventions: big integers come back as text, and JSON goes in as text.
  const unchanged = (text: string) => text;
  const db = await PGlite.create(dir, {
    // The default of 128 MB is all resident, and a hundred jobs need none of it.
    startParams: [...PGlite.defaultStartParams, "-c", "shared_buffers=4MB"],
    initDbStartParams: ["--set", "shared_buffers=4MB", "--wal-segsize=1"],
    parsers: { [types.INT8]: unchanged },
    serializers: { [types.JSON]: unchanged, [types.JSONB]: unchanged },
  });
  const connection = new SingleSessionPool(db);
  await runMigrations(connection);
  await db.exec(`SET search_path TO ${DEFAULT_SCHEMA}`);

  const queue = new Queue(QUEUE_NAME, { ...PRODUCER_OPTIONS, connection }, createPostgresBackend);
  const consumer = new Worker(QUEUE_NAME, runJob, { ...CONSUMER_OPTIONS, connection }, createPostgresBackend);
  // A broken store also fails the next poll, or leaves a job overdue, and either has it made again.
  queue.on("error", () => {});
  consumer.on("error", () => {});
  return {
    queue,
    // PGlite has no background processes, so nothing else frees dead rows or old WAL.
    async tidy() {
      await db.exec("VACUUM");
      await db.exec("CHECKPOINT");
    },
    async close() {
      await consumer.close(true);
      await db.close();
    },
  };
}

/** PGlite's one session, in the shape of both a node-postgres pool and a client taken from it. */
class SingleSessionPool extends EventEmitter implements PgPool, PgPoolClient {
  constructor(private readonly db: PGlite) {
    super();
  }

  async query<Row>(sql: string, params: readonly unknown[] = []): Promise<PgQueryResult<Row>> {
    // PGlite answers without touching the event loop, so BullMQ's loops would starve timers and messages.
    await yieldToEvents();
    // Only `exec` takes the several statements of a migration, and only `query` takes parameters.
    const result = params.length > 0 ? await this.db.query(sql, [...params]) : (await this.db.exec(sql)).at(-1);
    return { rows: (result?.rows ?? []) as Row[], rowCount: result?.affectedRows };
  }

  async connect(): Promise<PgPoolClient> {
    const client = new SingleSessionPool(this.db);
    const unsubscribe = this.db.onNotification((channel, payload) => client.emit("notification", { channel, payload }));
    return client.once("release", unsubscribe);
  }

  release(): void {
    this.emit("release");
  }

  async end(): Promise<void> {}
}
