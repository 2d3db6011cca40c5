import { SextonError, type WorkerStatus } from "@sexton/client";
import { readPlayerNames } from "@sexton/db/ops";
import type { Services } from "../server/services";
import { nameItem, type World } from "../server/world";
import { plural } from "../ui/format";
import { WORKER_PATIENCE_MS } from "./timing";

/** What keeps the world from ticking, or the console from knowing that it does. */
export interface Fault {
  /** A word or two, for the ops page's headline. */
  state: string;
  title: string;
  detail: string;
}

/** Asks the worker how it is. Getting no answer is an answer too, so this fails only if the console does. */
export async function readHealth({ worker, worldFile }: Pick<Services, "worker" | "worldFile">) {
  const answer = await worker.status({ timeoutMs: WORKER_PATIENCE_MS }).catch((error: unknown) => {
    if (error instanceof SextonError) return error;
    throw error;
  });
  const world = worldFile.find();
  const lastTick = world ? { tick: world.meta.tick, timeMs: world.meta.timeMs } : null;
  const known = { nowMs: Date.now(), lastTick };
  if (answer instanceof SextonError) return { ...known, fault: faultOfSilence(answer), worker: null };
  if (!world || world.meta.worldId !== answer.worldId) {
    const folder = world ? `holds the world ${world.meta.worldId}` : "holds no world";
    const detail = `It runs the world ${answer.worldId}, but the console's data folder ${folder}.`;
    const fault = { state: "Wrong worker", title: "The console is set to the wrong worker", detail };
    return { ...known, fault, worker: null };
  }
  const fault = answer.problem === null ? null : notTicking(answer.problem);
  return { ...known, fault, worker: withNames(answer, world) };
}

const notTicking = (problem: string): Fault => ({
  state: "Not ticking",
  title: "The world isn't ticking",
  detail: `${problem}.`,
});

function faultOfSilence({ code, message }: SextonError): Fault {
  switch (code) {
    case "not_ready":
      return notTicking(message);
    case "timeout": {
      const waited = plural(WORKER_PATIENCE_MS / 1000, "second");
      const detail = `It gave no answer in ${waited}. It may be frozen, starved of CPU or cut off.`;
      return { state: "Not answering", title: "The worker isn't answering", detail };
    }
    case "unreachable":
      return { state: "Unreachable", title: "The worker is down or unreachable", detail: `${message}.` };
    case "unauthorized":
    case "forbidden": {
      const detail = "Give the console the worker's staff token, in SEXTON_STAFF_TOKEN.";
      return { state: "Unknown", title: "The worker refuses the console's token", detail };
    }
    default:
      return { state: "Unknown", title: "The worker can't say how it is", detail: message };
  }
}

function withNames({ retryQueue, ledgerCheck, ...status }: WorkerStatus, { db, catalog }: World) {
  const playerIds = retryQueue.jobs.map(({ playerId }) => playerId);
  const names = readPlayerNames(db, playerIds);
  const jobs = retryQueue.jobs.map((job) => ({ ...job, name: names.get(job.playerId) ?? job.playerId }));
  return {
    ...status,
    retryQueue: { ...retryQueue, jobs },
    ledgerCheck: ledgerCheck && {
      ...ledgerCheck,
      surpluses: ledgerCheck.surpluses.map((stack) => nameItem(catalog, stack)),
    },
  };
}
