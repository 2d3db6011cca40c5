// The three ways out of the approval queue.
import { UserError } from "@sexton/protocol";
import { writeTogether } from "@sexton/staff";
import { changeRequest, type ItemRequest } from "@sexton/staff/requests";
import type { Services } from "../server/services";
import type { Takings } from "./plan";
import { auditRequest, keyMakerOf, readFacts, requireRequest, requireWorker } from "./requests";
import { markSending, recheck, send, settleIfPaid } from "./sending";

export interface Decision {
  id: number;
  reason: string;
}

export const OWN_REQUEST = "You asked for this, so another admin must approve it.";
const OWN_KEY = "You made the key that filed this, so another admin must approve it.";

/** `shown` is who the approver saw would lose what. Nobody loses more. */
export async function approve(
  services: Services,
  actor: string,
  { id, reason, shown }: Decision & { shown?: Takings },
): Promise<ItemRequest> {
  const asked = requireRequest(services, id);
  if (asked.requestedBy === actor || keyMakerOf(services, asked) === actor) {
    auditRequest(services, asked, { action: "approval.approve", actor, reason, failureReason: "own_request" });
    throw new UserError(asked.requestedBy === actor ? OWN_REQUEST : OWN_KEY);
  }
  if (asked.state === "waiting") await requireWorker(services);
  const facts = await readFacts(services, asked);
  const approved = writeTogether(services.staffDb, () => {
    const request = requireRequest(services, id);
    if (request.approvedBy === actor) return request;
    requireWaiting(request);
    auditRequest(services, request, { action: "approval.approve", actor, reason });
    const signed = changeRequest(services.staffDb, id, {
      approvedBy: actor,
      approvedAtMs: Date.now(),
      approvalNote: reason,
    });
    return (
      settleIfPaid(services, signed, facts) ??
      markSending(services, signed, facts, recheck(services, signed, facts, shown))
    );
  });
  await send(services, [approved]);
  return requireRequest(services, id);
}

export async function reject(services: Services, actor: string, decision: Decision): Promise<void> {
  await close(services, actor, decision, "rejected");
}

export async function withdraw(services: Services, actor: string, decision: Decision): Promise<void> {
  const { requestedBy } = requireRequest(services, decision.id);
  if (requestedBy !== actor) throw new UserError(`Only ${requestedBy}, who asked for this, can withdraw it.`);
  await close(services, actor, decision, "withdrawn");
}

const CLOSING_ACTIONS = { rejected: "approval.reject", withdrawn: "approval.withdraw" };

async function close(
  services: Services,
  actor: string,
  { id, reason }: Decision,
  state: keyof typeof CLOSING_ACTIONS,
): Promise<void> {
  const action = CLOSING_ACTIONS[state];
  const facts = await readFacts(services, requireRequest(services, id));
  const closed = writeTogether(services.staffDb, () => {
    const request = requireRequest(services, id);
    if (request.state === state && request.closedBy === actor) return request;
    requireWaiting(request);
    const paid = settleIfPaid(services, request, facts, { evenInPart: true });
    auditRequest(services, request, { action, actor, reason, failureReason: paid && "already_delivered" });
    return (
      paid ??
      changeRequest(services.staffDb, id, { state, closedBy: actor, closingNote: reason, closedAtMs: Date.now() })
    );
  });
  // Outside the transaction, which a throw would undo.
  if (closed.state === "delivered") {
    throw new UserError(
      `This request was delivered before the backup was restored, so it can't be ${state}. It is now marked as delivered.`,
    );
  }
}

function requireWaiting({ state, closedBy, approvedBy }: ItemRequest): void {
  if (state === "waiting") return;
  if (closedBy !== null) throw new UserError(`This request was already ${state} by ${closedBy}.`);
  if (approvedBy !== null) throw new UserError(`This request was already approved by ${approvedBy}.`);
  throw new UserError("This request isn't waiting for approval.");
}
