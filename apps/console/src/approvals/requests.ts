// What every step of a request uses: the world's facts, the worker's presence and the audit log.
import { SextonError } from "@sexton/client";
import {
  actorOfKey,
  type Command,
  type CommandOf,
  type ItemStack,
  isRefusal,
  MAX_STACK,
  type Result,
} from "@sexton/protocol";
import type { Answers } from "@sexton/reader";
import { appendStaffAudit, type StaffAuditEntry } from "@sexton/staff";
import { listKeys } from "@sexton/staff/keys";
import { findRenumbered, type ItemRequest, readRequest, watchRequests } from "@sexton/staff/requests";
import { notFound } from "../server/errors";
import type { Services } from "../server/services";
import { allowanceStartMs } from "./payments";
import type { Takings } from "./plan";

const PROBE_TIMEOUT_MS = 5000;

type Subject = Pick<ItemRequest, "playerId" | "deathId"> & { asked?: { takers?: Takings } };

/**
 * What the world said of a player and their death. The world is asked first, and each decision is then made in one
 * transaction of the staff file, which awaits nothing. So facts can be out of date by then, which is safe because:
 * - the transaction reads its request again, and leaves alone one that has moved on;
 * - the allowance adds what `requests` shows to have been sent meanwhile;
 * - the worker refuses a restore that the death no longer allows.
 */
export type Facts = Answers["restores"]["facts"][number] & {
  /** The player's requests that were open before the world was asked, or have been made since, as they now stand. */
  requests: () => ItemRequest[];
};

/** Pairs each subject with its facts, all of one tick. */
export async function withFacts<Each extends Subject>({ reader, staffDb, worldId }: Services, subjects: Each[]) {
  const watched = subjects.map((subject) => ({ subject, requests: watchRequests(staffDb, worldId, subject.playerId) }));
  const answers = await reader.restores.facts({
    subjects: subjects.map(({ playerId, deathId, asked }) => ({ playerId, deathId, takings: asked?.takers })),
    sinceMs: allowanceStartMs(),
  });
  return watched.map(({ subject, requests }, index): [Each, Facts] => {
    const answer = answers[index];
    if (!answer) throw new Error(`The reader said nothing of player ${subject.playerId}`);
    return [subject, { ...answer, requests }];
  });
}

export async function readFacts(services: Services, subject: Subject): Promise<Facts> {
  const [pair] = await withFacts(services, [subject]);
  return (pair as [Subject, Facts])[1];
}

export const requirePlayer = ({ player, payments }: Facts) =>
  player ?? notFound(`There is no player ${payments.playerId}.`);

export const requireDeath = ({ death }: Facts, deathId: string) => death ?? notFound(`There is no death ${deathId}.`);

/** Another world's is not found, so it can be neither decided on this world's facts nor sent here. */
export function requireRequest({ staffDb, worldId }: Services, id: number): ItemRequest {
  const request = readRequest(staffDb, id);
  if (request?.worldId === worldId) return request;
  return notInWorld({ staffDb, worldId }, "request", id, request !== undefined);
}

export function notInWorld(
  { staffDb, worldId }: Pick<Services, "staffDb" | "worldId">,
  kind: "request" | "incident",
  id: number,
  isElsewhere: boolean,
): never {
  const now = findRenumbered(staffDb, kind, worldId, id);
  if (now) return notFound(`What was ${kind} ${id} in this world's own console is now ${kind} ${now}.`);
  return notFound(`There is no ${kind} ${id}${isElsewhere ? " in this world" : ""}.`);
}

/** Who made the key that filed a request. They have seen the key, so they are no second person. Null for a member's. */
export function keyMakerOf({ staffDb }: Services, { requestedBy, requestedAtMs }: ItemRequest): string | null {
  // A key that replaces another takes its name.
  const named = listKeys(staffDb)
    .filter((key) => actorOfKey(key) === requestedBy)
    .sort((a, b) => b.createdAtMs - a.createdAtMs);
  return (named.find(({ createdAtMs }) => createdAtMs <= requestedAtMs) ?? named.at(-1))?.createdBy ?? null;
}

/** Called before anything is written down to be sent, so that nothing is left to go out later as a surprise. */
export async function requireWorker({ worker }: Services): Promise<void> {
  try {
    await worker.audit({ limit: 1, timeoutMs: PROBE_TIMEOUT_MS });
  } catch (error) {
    if (!(error instanceof SextonError)) throw error;
    // Whatever became of this question, the action itself has not run.
    throw new SextonError(error.code, error.message, { status: error.status, cause: error });
  }
}

export function auditRequest(
  { staffDb }: Services,
  { id, worldId, incidentId, playerId, deathId, ticket, asked, grounds }: ItemRequest,
  entry: Pick<StaffAuditEntry, "action" | "actor" | "reason" | "failureReason">,
): void {
  appendStaffAudit(staffDb, {
    ...entry,
    worldId,
    playerId,
    deathId: deathId ?? undefined,
    ticket: ticket ?? undefined,
    details: { requestId: id, ...(incidentId !== null && { incidentId }), grounds, asked },
  });
}

/** A full stack worn and another carried come to more than one entry of a command may hold. */
export function asStacks(items: readonly ItemStack[]): ItemStack[] {
  return items.flatMap(({ itemId, instanceId, quantity }) =>
    Array.from({ length: Math.ceil(quantity / MAX_STACK) }, (_, index) => ({
      itemId,
      instanceId,
      quantity: Math.min(MAX_STACK, quantity - index * MAX_STACK),
    })),
  );
}

/** The fields by which the world's audit log knows who asked for a command, and who approved it. */
export function signatureOf({ requestedBy, signedAs, reason, ticket, approvedBy }: ItemRequest) {
  return { actor: signedAs ?? requestedBy, reason, ticket: ticket ?? undefined, approvedBy: approvedBy ?? undefined };
}

/** Undefined if the command may or may not have run. The audit log will have its outcome at a later try. */
export async function answerTo<Type extends Command["type"]>(
  { worker }: Services,
  command: CommandOf<Type> & { type: Type },
): Promise<Result<Type> | undefined> {
  try {
    const outcome = await worker.send<Type>(command);
    return isRefusal(outcome) && outcome.code === "id_conflict" ? undefined : outcome;
  } catch (error) {
    if (error instanceof SextonError) return undefined;
    throw error;
  }
}
