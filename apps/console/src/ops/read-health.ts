import { SextonError, type WorkerStatus } from "@sexton/client";
import type { MissingWorld } from "@sexton/fleet";
import type { WorldReader } from "@sexton/reader";
import { VERSION } from "@sexton/reader/wire";
import { pulseOf } from "../server/pulse";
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

/** Asks a world how it is. Getting no answer is an answer too, so this fails only if the console does. */
export async function readHealth({ worldId, worker, reader, worlds, hasWorldsFile }: Services) {
  const silence = worlds.find(({ id }) => id === worldId)?.silence;
  const [answer, { status: world, version, problem }] = await Promise.all([
    worker.status({ timeoutMs: WORKER_PATIENCE_MS }).catch((error: unknown) => {
      if (error instanceof SextonError) return error;
      throw error;
    }),
    hasWorldsFile ? pulseOf({ id: worldId, reader, worker, silence }) : ownPulse(reader),
  ]);
  const lastTick = world ? { tick: world.tick, timeMs: world.timeMs } : null;
  const known = { nowMs: Date.now(), lastTick, otherVersion: version === VERSION ? null : version };
  if (answer instanceof SextonError) {
    const fault = faultOfSilence(answer, hasWorldsFile);
    return { ...known, fault: problem ? cutOff(fault, problem) : fault, worker: null };
  }
  if (problem) return { ...known, fault: unreadable(problem), worker: null };
  // An older worker answers whichever world is asked for.
  if (!world || world.worldId !== answer.worldId) {
    const holds = world ? `holds the world ${world.worldId}` : "holds no world";
    const detail = `It runs the world ${answer.worldId}, but the ${hasWorldsFile ? "reader" : "console"}'s data folder ${holds}.`;
    return { ...known, fault: wrongWorker(detail), worker: null };
  }
  const fault = answer.problem === null ? null : notTicking(answer.problem);
  return { ...known, fault, worker: await withNames(answer, reader) };
}

const ownPulse = async (reader: WorldReader) => ({
  status: await reader.world.status(),
  version: VERSION,
  problem: null,
});

const unreadable = ({ kind, problem }: MissingWorld): Fault => ({
  state: kind === "slow" ? "Slow" : "Can't be read",
  title: kind === "slow" ? "The world's reader is busy or frozen" : "The world can't be read",
  detail: `${problem} Its worker answers, so the game may not be affected.`,
});

const cutOff = (ofWorker: Fault, { kind, problem }: MissingWorld): Fault => ({
  state: kind === "down" ? "Down" : ofWorker.state,
  title: `${ofWorker.title}, and the world can't be read`,
  detail: `${ofWorker.detail} ${problem}`,
});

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

function faultOfSilence({ code, message }: SextonError, hasWorldsFile: boolean): Fault {
  switch (code) {
    case "not_ready":
      return notTicking(message);
    case "wrong_world":
      return wrongWorker(
        `${message}. Check ${hasWorldsFile ? "its workerUrl in the worlds file" : "--worker-url and --data"}.`,
      );
    case "timeout": {
      const waited = plural(WORKER_PATIENCE_MS / 1000, "second");
      const detail = `It gave no answer in ${waited}. It may be frozen, starved of CPU or cut off.`;
      return { state: "Not answering", title: "The worker isn't answering", detail };
    }
    case "unreachable":
      return { state: "Unreachable", title: "The worker is down or unreachable", detail: `${message}.` };
    case "unauthorized":
    case "forbidden": {
      const variable = hasWorldsFile ? "the world's tokenVariable, or else SEXTON_STAFF_TOKEN" : "SEXTON_STAFF_TOKEN";
      const detail = `Give the console the worker's staff token, in ${variable}.`;
      return { state: "Unknown", title: "The worker refuses the console's token", detail };
    }
    default:
      return { state: "Unknown", title: "The worker can't say how it is", detail: message };
  }
}

async function withNames({ retryQueue, ledgerCheck, ...status }: WorkerStatus, reader: WorldReader) {
  const unnamed = { playerIds: retryQueue.jobs.map(({ playerId }) => playerId), items: ledgerCheck?.surpluses ?? [] };
  const isNothing = unnamed.playerIds.length + unnamed.items.length === 0;
  const { playerNames, items } = isNothing ? { playerNames: [], items: [] } : await reader.ops.names(unnamed);
  const jobs = retryQueue.jobs.map((job, index) => ({ ...job, name: playerNames[index] ?? job.playerId }));
  return {
    ...status,
    retryQueue: { ...retryQueue, jobs },
    ledgerCheck: ledgerCheck && { ...ledgerCheck, surpluses: items },
  };
}
