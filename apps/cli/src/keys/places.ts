// Where keys are kept: in a running world, or in the console's staff file.
import { existsSync } from "node:fs";
import { type SextonClient, SextonError } from "@sexton/client";
import { connectWorld, explainFailure, readWorldsFile } from "@sexton/fleet";
import { type KeyDefinition, type KeyState, stateOfKey, UserError } from "@sexton/protocol";
import { closingAfter, type Db, dataFiles, explainingProblems } from "@sexton/sqlite";
import { type ChangedBy, createStaffDb, type Worlds } from "@sexton/staff";
import { confirmKey, isForWorkers, type Key, listKeys, revokeKey } from "@sexton/staff/keys";
import { describeFailure, type StaffClientFlags, staffClient } from "../staff-client.ts";

const TIMEOUT_MS = 10_000;

export interface FoundKey extends Pick<Key, "hash" | "name" | "scopes" | "expiresAtMs" | "lastUsedMs"> {
  state: KeyState;
  /** Those that the staff file gives it. */
  worlds?: Worlds;
  /** True for the console's record of a key that workers check. */
  isRecord: boolean;
  change(verb: "revoke" | "confirm", by: ChangedBy): Promise<unknown>;
}

/** Its methods throw a `UserError` if it can't be reached. */
export interface Place {
  label: string;
  list(): Promise<FoundKey[]>;
}

export interface WorkerPlace extends Place {
  change(verb: "add" | "revoke" | "confirm", key: KeyDefinition, by: ChangedBy): Promise<unknown>;
}

function workerPlace(label: string, client: SextonClient, explain: (error: SextonError) => string): WorkerPlace {
  const call = { timeoutMs: TIMEOUT_MS };
  const fail = (error: unknown): never => {
    if (!(error instanceof SextonError)) throw error;
    const isOld = error.code === "not_found" && error.message.includes("no route");
    throw new UserError(isOld ? `The worker of ${label} is of a release that has no keys.` : explain(error));
  };
  const change: WorkerPlace["change"] = (verb, key, by) => client.changeKey(verb, { key, ...by }, call).catch(fail);
  return {
    label,
    change,
    list: async () =>
      (await client.keys(call).catch(fail)).map((key) => ({
        ...key,
        state: stateOfKey(key),
        isRecord: false,
        change: (verb, by) => change(verb, key, by),
      })),
  };
}

export const oneWorker = (flags: StaffClientFlags) =>
  workerPlace(new URL(flags.workerUrl).origin, staffClient(flags, "A worker's key"), describeFailure);

export function workersInFile(file: string, limit?: readonly string[]): WorkerPlace[] {
  const entries = readWorldsFile(file, process.env);
  const unknown = limit?.find((worldId) => !entries.some(({ id }) => id === worldId));
  if (unknown) throw new UserError(`${file} has no world named ${unknown}.`);
  return entries
    .filter(({ id }) => limit?.includes(id) ?? true)
    .map((entry) =>
      workerPlace(entry.id, connectWorld(entry).worker, (error) => explainFailure(entry.id, error)?.problem ?? ""),
    );
}

export const hasStaffFile = (dataDir: string) => existsSync(dataFiles(dataDir).staff);

export function inStaffFile<T>(dataDir: string, use: (db: Db) => T): T {
  if (!hasStaffFile(dataDir))
    throw new UserError(
      `There is no ${dataFiles(dataDir).staff}. Name the folder of a console that has run with --data.`,
    );
  return closingAfter(createStaffDb(dataDir), (db) => explainingProblems(db.$client.name, () => use(db)));
}

export const staffFile = (dataDir: string): Place => ({
  label: "the console",
  list: async () =>
    inStaffFile(dataDir, listKeys).map((key) => ({
      ...key,
      state: stateOfKey(key),
      isRecord: isForWorkers(key),
      change: async (verb, by) =>
        inStaffFile(dataDir, (db) => (verb === "revoke" ? revokeKey : confirmKey)(db, key.id, by)),
    })),
});

/** Does `work` in every place at once. One that fails holds up no other. */
export async function inEach<Where extends Place, Answer>(places: Where[], work: (place: Where) => Promise<Answer>) {
  const answers: { place: Where; answer: Answer }[] = [];
  const failures: { place: Where; problem: string }[] = [];
  const outcomes = await Promise.allSettled(places.map(work));
  for (const [index, place] of places.entries()) {
    const outcome = outcomes[index];
    if (outcome?.status === "fulfilled") answers.push({ place, answer: outcome.value });
    else if (outcome?.reason instanceof UserError) failures.push({ place, problem: outcome.reason.message });
    else throw outcome?.reason;
  }
  return { answers, failures };
}
