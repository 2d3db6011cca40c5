// An incident is a request for each of its deaths, put in line for the courier.
import { UserError, writeTogether } from "@sexton/db";
import type { DeathWindow } from "@sexton/db/incidents";
import { appendStaffAudit, type StaffAuditEntry } from "@sexton/db/staff";
import {
  addIncident,
  changeIncidentRequests,
  findIncidentByIntent,
  type Incident,
  listRequests,
  markIncidentStopped,
  type NewRequest,
  readIncident,
  tallyIncident,
} from "@sexton/db/staff/desk";
import { type Decision, OWN_REQUEST } from "../approvals/deciding";
import { type Desk, requireWorker } from "../approvals/desk";
import { notFound } from "../server/errors";
import { isIncluded, previewWindow, totalsOf } from "./preview";

const STALLED_AFTER_MS = 3000;

/** What was on the screen. Nothing beyond it is taken on. */
interface Seen {
  seen: { deaths: number; value: number };
}
type Starting = DeathWindow & Seen & { commandId: string; reason: string; ticket?: string };

export const requireIncident = ({ staffDb }: Desk, id: number) =>
  readIncident(staffDb, id) ?? notFound(`There is no incident ${id}.`);

export async function startIncident(desk: Desk, actor: string, starting: Starting): Promise<Incident> {
  const { commandId: intentId, fromMs, toMs, zones, reason, ticket } = starting;
  if (!findIncidentByIntent(desk.staffDb, intentId)) await requireWorker(desk);
  return writeTogether(desk.staffDb, () => {
    const earlier = findIncidentByIntent(desk.staffDb, intentId);
    if (earlier) return earlier;
    const deaths = previewWindow(desk, starting).filter(isIncluded);
    if (deaths.length === 0) throw new UserError("No death in this window has anything left to restore.");
    const totals = { deaths: deaths.length, value: totalsOf(deaths).value };
    requireSeen(totals, starting);

    const startedAtMs = Date.now();
    const asking = { reason, ticket, requestedBy: actor, requestedAtMs: startedAtMs };
    const restores = deaths.map(({ playerId, playerName, deathId, plan, value }): NewRequest => {
      return { ...asking, state: "queued", playerId, playerName, deathId, asked: plan, value, grounds: [] };
    });
    const fields = { intentId, fromMs, toMs, zones, reason, ticket, startedBy: actor, startedAtMs };
    const incident = addIncident(desk.staffDb, fields, restores);
    audit(desk, incident, { action: "incident.start", actor, reason, details: { fromMs, toMs, zones, ...totals } });
    return incident;
  });
}

/** Approves together all of an incident's deaths that wait for a second admin. */
export async function approveIncident(desk: Desk, actor: string, decision: Decision & Seen): Promise<void> {
  const { id, reason } = decision;
  const incident = requireIncident(desk, id);
  if (incident.startedBy === actor) {
    audit(desk, incident, { action: "incident.approve", actor, reason, failureReason: "own_request" });
    throw new UserError(OWN_REQUEST);
  }
  await requireWorker(desk);
  writeTogether(desk.staffDb, () => {
    const { waiting } = tallyIncident(desk.staffDb, id);
    if (waiting.deaths === 0) throw new UserError("Nothing in this incident waits for approval any more.");
    requireSeen(waiting, decision);
    const approval = { approvedBy: actor, approvedAtMs: Date.now(), approvalNote: reason };
    changeIncidentRequests(desk.staffDb, id, ["waiting"], { state: "queued", ...approval });
    audit(desk, incident, { action: "incident.approve", actor, reason, details: waiting });
  });
}

/** Withdraws what has not been sent. */
export function stopIncident(desk: Desk, actor: string, { id, reason }: Decision): void {
  writeTogether(desk.staffDb, () => {
    const incident = requireIncident(desk, id);
    if (incident.stoppedBy !== null) return;
    const closing = { closedBy: actor, closingNote: reason, closedAtMs: Date.now() };
    const deaths = changeIncidentRequests(desk.staffDb, id, ["queued", "waiting"], { state: "withdrawn", ...closing });
    if (deaths === 0) throw new UserError("Every restore of this incident has been sent, so there is nothing to stop.");
    markIncidentStopped(desk.staffDb, id, actor);
    audit(desk, incident, { action: "incident.stop", actor, reason, details: { deaths } });
  });
}

export function viewIncident({ staffDb }: Desk, incident: Incident) {
  const tally = tallyIncident(staffDb, incident.id);
  const deaths = Object.values(tally).reduce((sum, part) => sum + part.deaths, 0);
  const toDo = tally.queued.deaths + tally.sending.deaths;
  const [oldest] = listRequests(staffDb, "sending", 1);
  const stalled = toDo > 0 && Date.now() - (oldest?.sentAtMs ?? Date.now()) > STALLED_AFTER_MS;
  return { ...incident, tally, deaths, toDo, stalled };
}

function requireSeen(now: Seen["seen"], { seen }: Seen): void {
  if (now.deaths <= seen.deaths && now.value <= seen.value) return;
  throw new UserError("There is now more to restore than you were shown. Reload the page, and look again.");
}

function audit({ staffDb }: Desk, { id, ticket }: Incident, entry: StaffAuditEntry): void {
  appendStaffAudit(staffDb, { ...entry, ticket: ticket ?? undefined, details: { incidentId: id, ...entry.details } });
}
