// Once its store is open, this thread recovers from nothing: any failure is left to end it, and its supervisor
// starts another. That drops every socket, timer and half-sent command at once, which closing BullMQ can't promise.
import { parentPort, workerData } from "node:worker_threads";
import { enqueue, listJobs, playerIdOf } from "./jobs.ts";
import { BEAT_MS, type FromThread, type ThreadData, type ToThread } from "./protocol.ts";
import type { RunJob, Store } from "./store.ts";

const send = (message: FromThread) => parentPort?.postMessage(message);

const savesUnderWay = new Map<number, () => void>();
let lastCallId = 0;

/** A job ends the same way whether or not its save worked: there is no second retry. */
const runJob: RunJob = (job) =>
  new Promise((resolve) => {
    const playerId = playerIdOf(job.data);
    savesUnderWay.set(++lastCallId, resolve);
    send({ type: "save", callId: lastCallId, playerId });
  });

async function openStore(settings: ThreadData): Promise<Store> {
  if (settings.backend === "pglite") return (await import("./pglite-store.ts")).openPgliteStore(settings, runJob);
  const { openRedisStore } = await import("./redis-store.ts");
  return openRedisStore(settings, runJob, (reason) => send({ type: "unreachable", reason }));
}

const store = await openStore(workerData);
/** Only this thread changes the embedded store, so that one needs no polling while it is empty. */
const isShared = workerData.backend === "redis";
let mayHoldJobs = true;

async function report(): Promise<void> {
  const jobs = mayHoldJobs || isShared ? await listJobs(store) : [];
  send({ type: "jobs", jobs });
  if (mayHoldJobs && jobs.length === 0) await store.tidy?.();
  mayHoldJobs = jobs.length > 0;
}

async function takeOffer(playerIds: string[]): Promise<void> {
  mayHoldJobs = true;
  send({ type: "enqueued", ...(await enqueue(store, playerIds)) });
  await report();
}

async function beat(): Promise<void> {
  await store.probe?.();
  await report();
  setTimeout(() => inTurn(beat), BEAT_MS);
}

async function stop(): Promise<void> {
  await store.close?.();
  process.exit();
}

// One task at a time, so that room is never counted twice and a listing never predates an admission sent before it.
let lastTask = Promise.resolve();
function inTurn(task: () => Promise<void>): void {
  lastTask = lastTask.then(task);
}

parentPort?.on("message", (message: ToThread) => {
  if (message.type === "offer") inTurn(() => takeOffer(message.playerIds));
  else if (message.type === "stop") inTurn(stop);
  else {
    savesUnderWay.get(message.callId)?.();
    savesUnderWay.delete(message.callId);
  }
});
inTurn(beat);
