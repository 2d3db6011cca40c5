import { type CallOptions, createClient, type SextonClient, SextonError } from "@sexton/client";
import type { WorldReader } from "@sexton/reader";
import { remoteReader } from "./remote-reader.ts";
import { Silence } from "./silence.ts";
import type { WorldEntry } from "./worlds-file.ts";

export interface FleetWorld {
  id: string;
  reader: WorldReader;
  worker: SextonClient;
  /** The reader's, if it is in another process. */
  silence?: Silence;
}

export interface ConnectOptions {
  /** For one question or one command. */
  timeoutMs?: number;
}

const TIMEOUT_MS = 10_000;

/** Sends nothing until it is used. Keep the result: it remembers a world that has stopped answering. */
export function connectWorld(entry: WorldEntry, { timeoutMs = TIMEOUT_MS }: ConnectOptions = {}): FleetWorld {
  const silence = new Silence();
  const reader = remoteReader(entry, silence, timeoutMs);
  return { id: entry.id, reader, worker: connectWorker(entry, timeoutMs), silence };
}

/** Someone is waiting, so nothing is tried twice. A command always gets its full time, and a look at the status doesn't. */
function connectWorker({ id, workerUrl, token }: WorldEntry, fullTimeoutMs: number): SextonClient {
  const worker = createClient({ url: workerUrl, token, world: id, retry: false, timeoutMs: fullTimeoutMs });
  const readStatus = worker.status.bind(worker);
  const silence = new Silence();
  const late = () => new SextonError("timeout", "The worker is not answering");

  worker.status = ({ timeoutMs = fullTimeoutMs, signal }: CallOptions = {}) => {
    silence.asked();
    const status = readStatus({ timeoutMs, signal });
    status.then(
      () => silence.ended(),
      (error: SextonError) => error.code === "timeout" || silence.ended(),
    );
    return silence.wait(status, timeoutMs, late);
  };
  return worker;
}
