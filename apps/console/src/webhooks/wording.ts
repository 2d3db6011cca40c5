// What an event says to a person, in a chat or in the delivery log.
import type { EventData, EventType, Format, IncidentData, RequestData, WebhookEvent } from "@sexton/staff/webhooks";
import { REASON_NAMES } from "../approvals/wording";
import { formatSpan } from "../ops/format";
import { withAftermath } from "../ops/timing";
import { formatNumber } from "../ui/format";

export const FORMAT_NAMES: Record<Format, string> = { standard: "Signed JSON", discord: "Discord", slack: "Slack" };

export const EVENT_NAMES: Record<EventType, string> = {
  "request.waiting": "A request waits for approval",
  "request.decided": "A request is decided",
  "request.finished": "A request is delivered, or fails",
  "incident.started": "An incident starts",
  "incident.waiting": "An incident waits for approval",
  "incident.approved": "An incident is approved",
  "incident.stopped": "An incident is stopped",
  "incident.finished": "An incident finishes",
  "world.interrupted": "A world was interrupted",
  "economy.warning": "The economy has a warning",
  "audit.head": "An audit chain's head",
};

export interface Message {
  /** Only our own words and numbers, so a chat may be given it as it is. */
  title: string;
  /** Anyone may have written these texts. Those that are empty are left out. */
  facts: Record<string, string | null>;
  /** The console's page, without its world. */
  path: string;
}

const KINDS = { restore: "Restore", compensation: "Compensation", confiscation: "Confiscation", reclaim: "Reclaim" };

const DECISIONS = {
  approved: "was approved",
  rejected: "was rejected",
  withdrawn: "was withdrawn",
  settled: "had already been delivered",
};

const INTERRUPTIONS: Record<EventData["world.interrupted"]["kind"], string> = {
  restart: "The worker restarted",
  pause: "The worker was paused or starved of CPU",
  commit: "Commits were failing or stuck",
  stall: "One tick held the world up",
  clock: "The clock was set forward, or the machine slept",
};

const WARNINGS: Record<EventData["economy.warning"]["kind"], string> = {
  source: "A source created far more than usual",
  reason: "Far more than usual was created for one reason",
  item: "Far more of an item was created than usual",
  twice: "A reward was paid twice",
};

const inUtc = (timeMs: number) => `${new Date(timeMs).toISOString().slice(0, 19).replace("T", " ")} UTC`;

function ofRequest(request: RequestData, happened: string, facts: Message["facts"]): Message {
  return {
    title: `${KINDS[request.kind]} ${request.requestId} ${happened}`,
    facts: {
      Player: request.playerName,
      Items: request.items.map(({ itemName, quantity }) => `${itemName} x ${formatNumber(quantity)}`).join(", "),
      Value: formatNumber(request.value),
      "Asked by": request.requestedBy,
      Reason: request.reason,
      Ticket: request.ticket,
      ...facts,
    },
    path: `/approvals/${request.requestId}`,
  };
}

function ofIncident(incident: IncidentData, happened: string, facts: Message["facts"] = {}): Message {
  return {
    title: `Incident ${incident.incidentId} ${happened}`,
    facts: {
      Deaths: formatNumber(incident.deaths),
      Value: formatNumber(incident.value),
      "Started by": incident.startedBy,
      Reason: incident.reason,
      Ticket: incident.ticket,
      ...facts,
    },
    path: `/incidents/${incident.incidentId}`,
  };
}

export function messageOf({ type, data }: WebhookEvent): Message {
  switch (type) {
    case "request.waiting": {
      const grounds = Object.entries(REASON_NAMES).filter(([ground]) => data.grounds.includes(ground));
      return ofRequest(data, "waits for approval", { Because: grounds.map(([, name]) => name).join(", ") });
    }
    case "request.decided":
      return ofRequest(data, DECISIONS[data.decision], { "Decided by": data.decidedBy, Note: data.note });
    case "request.finished":
      return ofRequest(data, data.state === "delivered" ? "is done" : "failed", { Note: data.note });
    case "incident.started":
      return ofIncident(data, "has started");
    case "incident.waiting":
      return ofIncident(data, "has restores that wait for approval");
    case "incident.approved":
      return ofIncident(data, "was approved", { "Approved by": data.decidedBy, Note: data.note });
    case "incident.stopped":
      return ofIncident(data, "was stopped", { "Stopped by": data.decidedBy, Note: data.note });
    case "incident.finished":
      return ofIncident(data, "has finished", { Restored: formatNumber(data.delivered) });
    case "world.interrupted": {
      const { fromMs, toMs } = withAftermath(data);
      return {
        title: `The world was interrupted for ${formatSpan(data.toMs - data.fromMs)}`,
        facts: { Cause: INTERRUPTIONS[data.kind], Began: inUtc(data.fromMs) },
        path: `/ops?from=${Math.floor(fromMs)}&to=${Math.ceil(toMs)}`,
      };
    }
    case "economy.warning":
      return {
        title: WARNINGS[data.kind],
        facts: {
          [data.kind === "source" ? "Source" : "Reason"]: data.kind === "item" ? null : data.subject,
          Item: data.itemName,
          "Value created": formatNumber(data.value),
          Expected: formatNumber(data.usual),
          "Hour from": inUtc(data.hourMs),
        },
        path: `/economy?hours=1&until=${data.hourMs}`,
      };
    case "audit.head":
      return {
        title: `The ${data.chain} audit chain is at row ${formatNumber(data.row)}`,
        facts: { Head: data.head },
        path: "/audit",
      };
    case "webhook.test":
      return { title: "A test from Sexton", facts: { "Sent by": data.sentBy }, path: "/webhooks" };
  }
}
