import { setTimeout as sleep } from "node:timers/promises";
import { Queue, Worker } from "bullmq";
import { Redis } from "ioredis";
import { BEAT_MS, messageOf } from "./protocol.ts";
import { CONSUMER_OPTIONS, type JobData, PRODUCER_OPTIONS, QUEUE_NAME, type RunJob, type Store } from "./store.ts";

/** A frozen Redis keeps its sockets open, so only a timeout reveals it. */
const ANSWER_TIMEOUT_MS = 3000;

/** Waits for as long as Redis is away or refuses writes, saying why after each try. */
export async function openRedisStore(
  { url, worldId }: { url: string; worldId: string },
  runJob: RunJob,
  onUnreachable: (reason: string) => void,
): Promise<Store> {
  const prefix = `sexton:${encodeURIComponent(worldId)}`;
  const connection = await connectWhenWritable(url, prefix, onUnreachable);
  const queue = new Queue<JobData>(QUEUE_NAME, { ...PRODUCER_OPTIONS, prefix, connection });
  const consumer = new Worker<JobData>(QUEUE_NAME, runJob, { ...CONSUMER_OPTIONS, prefix, connection: { url } });
  // An outage also fails the next poll, which is where it is handled.
  queue.on("error", () => {});
  consumer.on("error", () => {});
  return { queue, probe: () => tryWriting(connection, prefix) };
}

/** A Redis that is out of memory or read-only still answers PING and every read. */
async function tryWriting(redis: Redis, prefix: string): Promise<void> {
  await redis.set(`${prefix}:probe`, "1", "PX", BEAT_MS);
}

async function connectWhenWritable(
  url: string,
  prefix: string,
  onUnreachable: (reason: string) => void,
): Promise<Redis> {
  for (;;) {
    // It never reconnects or holds commands back: a command that can't be sent now must fail now.
    const redis = new Redis(url, {
      lazyConnect: true,
      retryStrategy: null,
      enableOfflineQueue: false,
      connectTimeout: ANSWER_TIMEOUT_MS,
      commandTimeout: ANSWER_TIMEOUT_MS,
    });
    // `connect` rejects with "Connection is closed", whatever closed it. The cause comes as an event.
    let cause: unknown;
    redis.on("error", (error) => {
      cause ??= error;
    });
    try {
      await redis.connect();
      await tryWriting(redis, prefix);
      return redis;
    } catch (error) {
      redis.disconnect();
      onUnreachable(messageOf(cause ?? error));
      await sleep(BEAT_MS);
    }
  }
}
