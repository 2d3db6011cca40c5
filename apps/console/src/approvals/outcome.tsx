"use client";

import type { ItemRequest } from "@sexton/staff/requests";
import { plural } from "../ui/format";
import { Notice } from "../ui/notice";
import { TextToCopy } from "../ui/text-to-copy";
import { ItemGroup } from "./item-groups";
import { unitsIn } from "./plan";
import { arrivalOf, OBSTACLES, STATES, stateOf, summaryOf } from "./wording";

/** What has become of a request. */
export function Outcome({ request }: { request: ItemRequest }) {
  if (request.state === "delivered") return <Receipt request={request} />;
  const { closedBy, closingNote } = request;
  const message = {
    queued: "This is in its incident's line, and goes out by itself.",
    waiting: `Nothing has been ${request.asked.destroys ? "taken" : "delivered"} yet. This waits for the approval of an admin who had no part in asking.`,
    sending:
      "This was sent, and the worker hasn't answered yet. The console keeps asking, and the items arrive once. There is no need to send it again.",
    failed: `Nothing was ${request.asked.destroys ? "taken" : "delivered"}, because the world changed before this could run. ${closingNote}.`,
    rejected: `Rejected by ${closedBy}: ${closingNote}`,
    withdrawn: `Withdrawn by ${closedBy}: ${closingNote}`,
  }[request.state];
  return <Notice tone={STATES[request.state].tone}>{message}</Notice>;
}

function describeArrival(arrived: number, waiting: number): string {
  if (waiting === 0) return "It all arrived in the inventory.";
  if (arrived === 0) return "It all waits in the delivery.";
  return `${plural(arrived, "item")} arrived, and ${plural(waiting, "waits", "wait")} in the delivery.`;
}

function Receipt({ request }: { request: ItemRequest }) {
  const { arrived, waiting, leftOut } = arrivalOf(request);
  const { destroys } = request.asked;
  const why = request.heldUp ? `These wait ${OBSTACLES[request.heldUp.obstacle]}.` : undefined;
  return (
    <div className="@container flex flex-col gap-4">
      <Notice tone={stateOf(request).tone}>
        {stateOf(request).label}.{" "}
        {destroys
          ? `${plural(unitsIn(arrived), "item was", "items were")} destroyed.`
          : describeArrival(unitsIn(arrived), unitsIn(waiting))}
      </Notice>
      <div className="grid @xl:grid-cols-2 gap-x-6 gap-y-4">
        <div className="flex flex-col gap-3.5">
          <ItemGroup title={destroys ? "Destroyed" : "Arrived"} items={arrived} />
          <ItemGroup title="Waiting in the delivery" note={why} items={waiting} />
          <ItemGroup title="Left out" note="These could no longer be had as asked." items={leftOut} warn />
        </div>
        <TextToCopy label="Summary for the ticket" text={summaryOf(request)} rows={12} />
      </div>
    </div>
  );
}
