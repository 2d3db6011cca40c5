// What webhooks say. Receivers depend on these names, so add fields and change none.

export const FORMATS = ["standard", "discord", "slack"] as const;
export type Format = (typeof FORMATS)[number];

export interface RequestData {
  requestId: number;
  kind: "restore" | "compensation" | "confiscation" | "reclaim";
  state: string;
  playerId: string;
  playerName: string;
  deathId: string | null;
  incidentId: number | null;
  items: { itemId: string; itemName: string; quantity: number }[];
  value: number;
  grounds: string[];
  reason: string;
  ticket: string | null;
  requestedBy: string;
}

export interface IncidentData {
  incidentId: number;
  fromMs: number;
  toMs: number;
  deaths: number;
  value: number;
  reason: string;
  ticket: string | null;
  startedBy: string;
}

/** `deaths` and `value` are then those of the restores that were decided. */
type IncidentDecision = IncidentData & { decidedBy: string | null; note: string | null };

export interface EventData {
  "request.waiting": RequestData;
  "request.decided": RequestData & {
    /** `settled` is one that the world turned out to have paid already. */
    decision: "approved" | "rejected" | "withdrawn" | "settled";
    decidedBy: string | null;
    note: string | null;
  };
  "request.finished": RequestData & { note: string | null };
  "incident.started": IncidentData;
  "incident.waiting": IncidentData;
  "incident.approved": IncidentDecision;
  "incident.stopped": IncidentDecision;
  "incident.finished": IncidentData & { delivered: number };
  "world.interrupted": { kind: "restart" | "pause" | "commit" | "stall" | "clock"; fromMs: number; toMs: number };
  "economy.warning": {
    kind: "source" | "reason" | "item" | "twice";
    subject: string;
    hourMs: number;
    value: number;
    usual: number;
    itemId: string | null;
    itemName: string | null;
    playerId: string | null;
  };
  /** `head` is the text that `sexton verify` takes. */
  "audit.head": { chain: "staff" | "world"; head: string; row: number; hash: string };
  "webhook.test": { sentBy: string };
}

/** Those that an endpoint can choose. */
export const EVENT_TYPES = [
  "request.waiting",
  "request.decided",
  "request.finished",
  "incident.started",
  "incident.waiting",
  "incident.approved",
  "incident.stopped",
  "incident.finished",
  "world.interrupted",
  "economy.warning",
  "audit.head",
] as const satisfies (keyof EventData)[];
export type EventType = (typeof EVENT_TYPES)[number];

/** With no world it concerns the whole console, and goes only to endpoints that have every world. */
export type WebhookEvent = {
  [Type in keyof EventData]: { type: Type; worldId: string | null; data: EventData[Type] };
}[keyof EventData];
