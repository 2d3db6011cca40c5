// The three ways out of the approval queue.
import { UserError, writeTogether } from "@sexton/db";
import { changeRequest, type ItemRequest } from "@sexton/db/staff/desk";
import { auditRequest, type Desk, requireRequest, requireWorker } from "./desk";
import { markSending, recheck, send } from "./sending";

export interface Decision {
  id: number;
  reason: string;
}

export const OWN_REQUEST = "You asked for this, so another admin must approve it.";

export async function approve(desk: Desk, actor: string, { id, reason }: Decision): Promise<ItemRequest> {
  const asked = requireRequest(desk, id);
  if (asked.requestedBy === actor) {
    auditRequest(desk, asked, { action: "approval.approve", actor, reason, failureReason: "own_request" });
    throw new UserError(OWN_REQUEST);
  }
  if (asked.state === "waiting") await requireWorker(desk);
  const approved = writeTogether(desk.staffDb, () => {
    const request = requireRequest(desk, id);
    if (request.approvedBy === actor) return request;
    requireWaiting(request);
    auditRequest(desk, request, { action: "approval.approve", actor, reason });
    changeRequest(desk.staffDb, id, { approvedBy: actor, approvedAtMs: Date.now(), approvalNote: reason });
    return markSending(desk, request, recheck(desk, request));
  });
  await send(desk, [approved]);
  return requireRequest(desk, id);
}

export function reject(desk: Desk, actor: string, decision: Decision): void {
  close(desk, actor, decision, "rejected");
}

export function withdraw(desk: Desk, actor: string, decision: Decision): void {
  const { requestedBy } = requireRequest(desk, decision.id);
  if (requestedBy !== actor) throw new UserError(`Only ${requestedBy}, who asked for this, can withdraw it.`);
  close(desk, actor, decision, "withdrawn");
}

const CLOSING_ACTIONS = { rejected: "approval.reject", withdrawn: "approval.withdraw" };

function close(desk: Desk, actor: string, { id, reason }: Decision, state: keyof typeof CLOSING_ACTIONS): void {
  writeTogether(desk.staffDb, () => {
    const request = requireRequest(desk, id);
    if (request.state === state && request.closedBy === actor) return;
    requireWaiting(request);
    changeRequest(desk.staffDb, id, { state, closedBy: actor, closingNote: reason, closedAtMs: Date.now() });
    auditRequest(desk, request, { action: CLOSING_ACTIONS[state], actor, reason });
  });
}

function requireWaiting({ state, closedBy, approvedBy }: ItemRequest): void {
  if (state === "waiting") return;
  if (closedBy !== null) throw new UserError(`This request was already ${state} by ${closedBy}.`);
  if (approvedBy !== null) throw new UserError(`This request was already approved by ${approvedBy}.`);
  throw new UserError("This request isn't waiting for approval.");
}
