"use client";

import type { ItemRequest } from "@sexton/staff/requests";
import { Check, Copy } from "lucide-react";
import { useId, useRef, useState } from "react";
import { Button } from "../ui/button";
import { plural } from "../ui/format";
import { Notice } from "../ui/notice";
import { ItemGroup } from "./item-groups";
import { unitsIn } from "./plan";
import { arrivalOf, OBSTACLES, STATES, stateOf, summaryOf } from "./wording";

/** What has become of a request. */
export function Outcome({ request }: { request: ItemRequest }) {
  if (request.state === "delivered") return <Receipt request={request} />;
  const { requestedBy, closedBy, closingNote } = request;
  const message = {
    queued: "This is in its incident's line, and goes out by itself.",
    waiting: `Nothing has been ${request.asked.destroys ? "taken" : "delivered"} yet. This waits for an admin other than ${requestedBy} to approve it.`,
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
        <Summary text={summaryOf(request)} />
      </div>
    </div>
  );
}

function Summary({ text }: { text: string }) {
  const id = useId();
  const box = useRef<HTMLTextAreaElement>(null);
  const [copied, setCopied] = useState<boolean>();

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      // Browsers keep the clipboard from a page that is served over plain HTTP.
      box.current?.select();
      setCopied(false);
    }
  }

  return (
    <div className="flex flex-col gap-1.5">
      <div className="flex items-center justify-between">
        <label htmlFor={id} className="font-medium">
          Summary for the ticket
        </label>
        <Button size="small" onClick={copy} aria-live="polite">
          {copied ? <Check /> : <Copy />}
          {copied === undefined ? "Copy" : copied ? "Copied" : "Press Ctrl-C"}
        </Button>
      </div>
      <textarea id={id} ref={box} readOnly rows={12} value={text} className="input flex-1 bg-subtle py-2 text-xs" />
    </div>
  );
}
