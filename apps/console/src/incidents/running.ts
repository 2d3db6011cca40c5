// An incident is a request for each of its deaths, put in line to be sent in the background.

import { UserError } from "@sexton/protocol";
import { appendStaffAudit, type StaffAuditEntry, writeTogether } from "@sexton/staff";
import {
  addIncident,
  changeIncidentRequests,
  findIncidentByIntent,
  findOpenRequest,
  type Incident,
  listIncidentRequests,
  listRequests,
  markIncidentStopped,
  type NewRequest,
  type RequestState,
  readIncident,
  tallyIncident,
} from "@sexton/staff/requests";
import { type Decision, OWN_REQUEST } from "../approvals/deciding";
import { attemptsAt, readPayments } from "../approvals/payments";
import { notInWorld, requireRequest, requireWorker, withFacts } from "../approvals/requests";
import { settleIfPaid } from "../approvals/sending";
import type { Services } from "../server/services";
import { type DeathWindow, isIncluded, previewWindow, totalsOf, wasRejected } from "./preview";

const STALLED_AFTER_MS = 3000;
const UNSENT: RequestState[] = ["queued", "waiting"];

/** What was on the screen. Nothing beyond it is taken on. */
interface Seen {
  seen: { deaths: number; value: number };
}
type Starting = DeathWindow & Seen & { commandId: string; reason: string; ticket?: string };

export function requireIncident({ staffDb, worldId }: Services, id: number): Incident {
  const incident = readIncident(staffDb, id);
  if (incident?.worldId === worldId) return incident;
  return notInWorld({ staffDb, worldId }, "incident", id, incident !== undefined);
}

export async function startIncident(services: Services, actor: string, starting: Starting): Promise<Incident> {
  const { commandId: intentId, fromMs, toMs, zones, reason, ticket } = starting;
  const { worldId } = services;
  const started = findIncidentByIntent(services.staffDb, intentId);
  if (started) return requireIncident(services, started.id);
  await requireWorker(services);
  const preview = await previewWindow(services, starting);
  return writeTogether(services.staffDb, () => {
    // While the world was read, this form may have arrived again, or someone may have asked for one of these deaths.
    const earlier = findIncidentByIntent(services.staffDb, intentId);
    if (earlier) return requireIncident(services, earlier.id);
    const deaths = preview.deaths.filter(
      (death) =>
        isIncluded(death) &&
        !findOpenRequest(services.staffDb, worldId, death.deathId) &&
        !wasRejected(services, death.deathId),
    );
    if (deaths.length === 0) throw new UserError("No death in this window has anything left to restore.");
    const totals = { deaths: deaths.length, value: totalsOf(deaths).value };
    requireSeen(totals, starting);

    const startedAtMs = Date.now();
    const asking = { worldId, reason, ticket, requestedBy: actor, requestedAtMs: startedAtMs };
    const restores = deaths.map(({ playerId, playerName, deathId, plan, value }): NewRequest => {
      return { ...asking, state: "queued", playerId, playerName, deathId, asked: plan, value, grounds: [] };
    });
    const fields = { intentId, worldId, fromMs, toMs, zones, reason, ticket, startedBy: actor, startedAtMs };
    const incident = addIncident(services.staffDb, fields, restores);
    audit(services, incident, { action: "incident.start", actor, reason, details: { fromMs, toMs, zones, ...totals } });
    return incident;
  });
}

/** Approves together all of an incident's deaths that wait for a second admin. */
export async function approveIncident(services: Services, actor: string, decision: Decision & Seen): Promise<void> {
  const { id, reason } = decision;
  const incident = requireIncident(services, id);
  if (incident.startedBy === actor) {
    audit(services, incident, { action: "incident.approve", actor, reason, failureReason: "own_request" });
    throw new UserError(OWN_REQUEST);
  }
  await requireWorker(services);
  writeTogether(services.staffDb, () => {
    const { waiting } = tallyIncident(services.staffDb, id);
    if (waiting.deaths === 0) throw new UserError("Nothing in this incident waits for approval any more.");
    requireSeen(waiting, decision);
    const approval = { approvedBy: actor, approvedAtMs: Date.now(), approvalNote: reason };
    changeIncidentRequests(services.staffDb, id, ["waiting"], { state: "queued", ...approval });
    audit(services, incident, { action: "incident.approve", actor, reason, details: waiting });
  });
}

/** Withdraws what has not been sent. */
export async function stopIncident(services: Services, actor: string, { id, reason }: Decision): Promise<void> {
  await settlePaid(services, requireIncident(services, id).id);
  writeTogether(services.staffDb, () => {
    const incident = requireIncident(services, id);
    if (incident.stoppedBy !== null) return;
    const closing = { closedBy: actor, closingNote: reason, closedAtMs: Date.now() };
    const deaths = changeIncidentRequests(services.staffDb, id, UNSENT, { state: "withdrawn", ...closing });
    if (deaths === 0) throw new UserError("Every restore of this incident has been sent, so there is nothing to stop.");
    markIncidentStopped(services.staffDb, id, actor);
    audit(services, incident, { action: "incident.stop", actor, reason, details: { deaths } });
  });
}

/** A transaction of its own, so that it lasts even if nothing is then left to stop. */
async function settlePaid(services: Services, incidentId: number): Promise<void> {
  const unsent = listIncidentRequests(services.staffDb, incidentId, UNSENT);
  const paymentsTo = await readPayments(services, unsent);
  const paid = unsent.filter((request) => attemptsAt(services, request, paymentsTo(request)).payment);
  const read = await withFacts(services, paid);
  writeTogether(services.staffDb, () => {
    for (const [{ id }, facts] of read) {
      const request = requireRequest(services, id);
      if (UNSENT.includes(request.state)) settleIfPaid(services, request, facts);
    }
  });
}

export function viewIncident({ staffDb }: Services, incident: Incident) {
  const tally = tallyIncident(staffDb, incident.id);
  const deaths = Object.values(tally).reduce((sum, part) => sum + part.deaths, 0);
  const toDo = tally.queued.deaths + tally.sending.deaths;
  const [oldest] = listRequests(staffDb, incident.worldId, "sending", 1);
  const stalled = toDo > 0 && Date.now() - (oldest?.sentAtMs ?? Date.now()) > STALLED_AFTER_MS;
  return { ...incident, tally, deaths, toDo, stalled };
}

function requireSeen(now: Seen["seen"], { seen }: Seen): void {
  if (now.deaths <= seen.deaths && now.value <= seen.value) return;
  throw new UserError("There is now more to restore than you were shown. Reload the page, and look again.");
}

function audit({ staffDb }: Services, { id, worldId, ticket }: Incident, entry: StaffAuditEntry): void {
  appendStaffAudit(staffDb, {
    ...entry,
    worldId,
    ticket: ticket ?? undefined,
    details: { incidentId: id, ...entry.details },
  });
}
