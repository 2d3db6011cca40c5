"use client";

import { ActionDialog } from "../ui/action-dialog";
import type { Outputs } from "../ui/api";
import { api } from "../ui/api";
import { formatNumber } from "../ui/format";
import { useMember } from "../ui/status";
import { PlanView } from "./item-groups";
import { itemsOf, kindOf, valueOfPlan } from "./plan";

/** Whoever asked can withdraw a waiting request. Any other admin can reject it and, unless their key filed it, approve it. */
export function DecisionButtons({ request }: { request: Outputs["approvals"]["request"] }) {
  const { id, review, requestedBy, playerName } = request;
  const member = useMember();
  if (!review) return null;
  const [own, byOwnKey] = [member.name === requestedBy, member.name === review.keyMaker];
  const name = `${kindOf(request).toLowerCase()} ${id}`;
  if (review.paid && !own && !byOwnKey) {
    return (
      <ActionDialog
        permission="approve"
        label="Approve"
        variant="primary"
        title={`Approve ${name}`}
        effect="This has been carried out, so nothing more is sent. The request is marked as delivered."
        send={({ reason }) => api.approvals.approve.mutate({ id, reason })}
        done={() => "Marked as delivered."}
      />
    );
  }
  if (own) {
    return (
      <ActionDialog
        permission="requestApproval"
        label="Withdraw"
        title={`Withdraw ${name}`}
        effect={
          review.paid ? "It has been delivered, and is marked as such." : "It leaves the queue, and no items move."
        }
        send={({ reason }) => api.approvals.withdraw.mutate({ id, reason })}
        done={() => "Withdrawn."}
      />
    );
  }
  return (
    <>
      <ActionDialog
        permission="approve"
        label="Reject"
        danger
        title={`Reject ${name}`}
        effect={`No items move. ${requestedBy} sees your reason, and can ask again.`}
        send={({ reason }) => api.approvals.reject.mutate({ id, reason })}
        done={() => "Rejected."}
      />
      {!byOwnKey && itemsOf(review.plan).length > 0 && (
        <ActionDialog
          permission="approve"
          label="Approve"
          variant="primary"
          title={`Approve ${name}`}
          effect={`Items worth ${formatNumber(valueOfPlan(review.plan))} ${review.plan.destroys ? "are taken and destroyed" : `go to ${playerName}`} now. The world is checked once more, and nothing beyond this request is done.`}
          send={({ reason }) => api.approvals.approve.mutate({ id, reason, shown: review.plan.takers ?? [] })}
          done={({ state, asked }) => {
            if (state === "delivered") return asked.destroys ? "Approved and taken back." : "Approved and delivered.";
          }}
        >
          {review.plan.takers && <PlanView plan={review.plan} holders={request.holders} />}
        </ActionDialog>
      )}
    </>
  );
}
