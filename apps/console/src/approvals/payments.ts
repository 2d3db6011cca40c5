// What the world has paid a player. A backup copies the staff file first, so a restored world can have paid a request
// that the staff file still has waiting. Command ids therefore follow from the request, and can be looked up again.
import type { Answers, Attempt, Outcome } from "@sexton/reader";
import { countAlike } from "@sexton/sim";
import { type ItemRequest, isCommandRecorded, listSentElsewhere, readIncident } from "@sexton/staff/requests";
import { validate as isUuid, v5 as uuidFromName, version as uuidVersion } from "uuid";
import type { Services } from "../server/services";
import { type Allowance, itemsOf, kindOf, pricedPlan, sameItems, valueOfPlan } from "./plan";

const DAY_MS = 24 * 60 * 60 * 1000;

export type Payments = Answers["restores"]["payments"][number];

export const allowanceStartMs = () => Date.now() - DAY_MS;

/** Gives a function that looks up what the world has paid any of these subjects' players. */
export async function readPayments({ reader }: Services, subjects: { playerId: string }[]) {
  const playerIds = [...new Set(subjects.map(({ playerId }) => playerId))];
  const answers = await reader.restores.payments({ playerIds, sinceMs: allowanceStartMs() });
  const byPlayer = new Map(answers.map((payments) => [payments.playerId, payments]));
  return ({ playerId }: { playerId: string }): Payments => {
    const payments = byPlayer.get(playerId);
    if (!payments) throw new Error(`The payments of player ${playerId} were not read`);
    return payments;
  };
}

/**
 * What was restored to a player in the last 24 hours, with those of `requests` that have been sent and are not among
 * the payments. To act on it, work it out in the staff file's transaction that writes the next request down: then two
 * requests can't both fit under it. Of other worlds it counts the console's own restores, and so waits for none of them.
 */
export function allowanceOf(services: Services, payments: Payments, requests: ItemRequest[]): Allowance {
  const unseen = requests.filter((request) => {
    if (kindOf(request) !== "Restore" || (request.state !== "sending" && request.state !== "delivered")) return false;
    const { payment } = attemptsAt(services, request, payments);
    return !payments.restores.some(({ commandId }) => commandId === payment?.commandId);
  });
  const elsewhere = listSentElsewhere(services.staffDb, services.worldId, payments.playerId, allowanceStartMs());
  const values = [
    ...payments.restores.map(({ result, carried }) => valueOfPlan(pricedPlan(result, carried))),
    ...[...unseen, ...elsewhere.filter((request) => kindOf(request) === "Restore")].map(({ value }) => value),
  ];
  return { used: values.reduce((sum, value) => sum + value, 0), threshold: services.settings.approvalThreshold };
}

/** What a restore or compensation answered, if it ever ran. */
export function outcomeOf({ attempts }: Payments, commandId: string): Outcome | undefined {
  return attempts.find((attempt) => attempt.commandId === commandId)?.outcome;
}

/** Stored worlds hold ids made from this, so neither it nor the names below may change. */
const ID_NAMESPACE = "5d0c1f0e-7b3a-4c56-9a41-6e2f8d9b7c13";

/** Not the request's number, which a restored staff file gives out again. */
function identityOf({ staffDb }: Services, { id, intentId, incidentId, deathId }: ItemRequest): string {
  if (intentId !== null) return intentId;
  const incident = incidentId === null ? undefined : readIncident(staffDb, incidentId);
  if (!incident) throw new Error(`Request ${id} came from neither a form nor an incident`);
  return `${incident.intentId}/${deathId}`;
}

/** `holderId` is given where a request has a command for each player from whom it takes. */
export function commandIdOf(services: Services, request: ItemRequest, attempt: number, holderId?: string): string {
  const name = `${identityOf(services, request)}/${attempt}`;
  return uuidFromName(holderId === undefined ? name : `${name}/${holderId}`, ID_NAMESPACE);
}

export interface Attempts {
  /** The command that delivered the request, if one has. */
  payment: Attempt | undefined;
  /** The id of the first attempt that the world has not refused. */
  commandId: string;
}

export function attemptsAt(services: Services, request: ItemRequest, { attempts }: Payments): Attempts {
  for (let number = 1; ; number++) {
    const commandId = commandIdOf(services, request, number);
    const attempt = attempts.find((past) => past.commandId === commandId);
    if (attempt && !attempt.outcome.ok) continue;
    return { commandId, payment: attempt ?? attempts.find((past) => paidUnderRandomId(services, request, past)) };
  }
}

/** The first release's ids were random, so its payment is known by what it says, and by belonging to no other request. */
function paidUnderRandomId({ staffDb }: Services, request: ItemRequest, attempt: Attempt): boolean {
  const { commandId, items } = attempt;
  if (!attempt.outcome.ok || commandId === null || !isUuid(commandId) || uuidVersion(commandId) !== 4) return false;
  if (commandId === request.commandId) return true;
  const asked = itemsOf(request.asked);
  const itemsFit =
    request.deathId === null
      ? attempt.action === "staff.compensate" && items !== null && sameItems(items, asked)
      : attempt.action === "staff.restore" &&
        attempt.deathId === request.deathId &&
        items?.every((item) => countAlike(items, item) <= countAlike(asked, item)) === true;
  return (
    itemsFit &&
    attempt.timeMs >= request.requestedAtMs &&
    attempt.actor === (request.signedAs ?? request.requestedBy) &&
    attempt.reason === request.reason &&
    attempt.ticket === request.ticket &&
    (attempt.approvedBy !== null || request.grounds.length === 0) &&
    !isCommandRecorded(staffDb, commandId)
  );
}
