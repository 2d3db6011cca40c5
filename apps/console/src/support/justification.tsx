import type { StaffAction } from "@sexton/reader";

/** The reason that staff gave for an action, with its ticket and approver. */
export function Justification({ action }: { action: Pick<StaffAction, "reason" | "ticket" | "approvedBy"> }) {
  const { reason, ticket, approvedBy } = action;
  return (
    <span className="text-muted">
      “<bdi>{reason}</bdi>”
      {ticket && (
        <>
          {" "}
          · ticket <bdi>{ticket}</bdi>
        </>
      )}
      {approvedBy && (
        <>
          {" "}
          · approved by <bdi>{approvedBy}</bdi>
        </>
      )}
    </span>
  );
}
