import { SextonError, type WorkerStatus } from "@sexton/client";
import type { WorldReader } from "@sexton/reader";
import type { Services } from "../server/services";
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
export async function readHealth({ worker, reader }: Pick<Services, "worker" | "reader">) {
  const answer = await worker.status({ timeoutMs: WORKER_PATIENCE_MS }).catch((error: unknown) => {
    if (error instanceof SextonError) return error;
    throw error;
  });
  const world = await reader.world.status();
  const lastTick = world ? { tick: world.tick, timeMs: world.timeMs } : null;
  const known = { nowMs: Date.now(), lastTick };
  if (answer instanceof SextonError) return { ...known, fault: faultOfSilence(answer), worker: null };
  // An older worker answers whichever world is asked for.
  if (!world || world.worldId !== answer.worldId) {
    const folder = world ? `holds the world ${world.worldId}` : "holds no world";
    const detail = `It runs the world ${answer.worldId}, but the console's data folder ${folder}.`;
    return { ...known, fault: wrongWorker(detail), worker: null };
  }
  const fault = answer.problem === null ? null : notTicking(answer.problem);
  return { ...known, fault, worker: await withNames(answer, reader) };
}

const notTicking = (problem: string): Fault => ({
  state: "Not ticking",
  title: "The world isn't ticking",
  detail: `${problem}.`,
});

const wrongWorker = (detail: string): Fault => ({
  state: "Wrong worker",
  title: "The console is set to the wrong worker",
  detail,
});

function faultOfSilence({ code, message }: SextonError): Fault {
  switch (code) {
    case "not_ready":
      return notTicking(message);
    case "wrong_world":
      return wrongWorker(`${message}. Check --worker-url and --data.`);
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

async function withNames({ retryQueue, ledgerCheck, ...status }: WorkerStatus, reader: WorldReader) {
  const { playerNames, items } = await reader.ops.names({
    playerIds: retryQueue.jobs.map(({ playerId }) => playerId),
    items: ledgerCheck?.surpluses ?? [],
  });
  const jobs = retryQueue.jobs.map((job, index) => ({ ...job, name: playerNames[index] ?? job.playerId }));
  return {
    ...status,
    retryQueue: { ...retryQueue, jobs },
    ledgerCheck: ledgerCheck && { ...ledgerCheck, surpluses: items },
  };
}
