"use client";

import { api } from "../frame/api";
import { useMember } from "../frame/status";
import type { Outputs } from "../server/root";
import { ActionDialog } from "../ui/action-dialog";
import { formatNumber } from "../ui/format";
import { itemsOf, valueOfPlan } from "./plan";
import { kindOf } from "./wording";

/** Whoever asked can withdraw a waiting request. Any other admin can reject or approve it. */
export function DecisionButtons({ request }: { request: Outputs["approvals"]["request"] }) {
  const { id, review, requestedBy, playerName } = request;
  const own = useMember().name === requestedBy;
  if (!review) return null;
  const name = `${kindOf(request).toLowerCase()} ${id}`;
  if (own) {
    return (
      <ActionDialog
        permission="requestApproval"
        label="Withdraw"
        title={`Withdraw ${name}`}
        effect="It leaves the queue, and nothing is delivered."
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
        effect={`Nothing is delivered. ${requestedBy} sees your reason, and can ask again.`}
        send={({ reason }) => api.approvals.reject.mutate({ id, reason })}
        done={() => "Rejected."}
      />
      {itemsOf(review.plan).length > 0 && (
        <ActionDialog
          permission="approve"
          label="Approve"
          variant="primary"
          title={`Approve ${name}`}
          effect={`Items worth ${formatNumber(valueOfPlan(review.plan))} go to ${playerName} now. The world is checked once more, and nothing beyond this request is delivered.`}
          send={({ reason }) => api.approvals.approve.mutate({ id, reason })}
          done={({ state }) => (state === "delivered" ? "Approved and delivered." : undefined)}
        />
      )}
    </>
  );
}
