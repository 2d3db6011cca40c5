// A call of every console query, with each filter, for the test of query plans and for the benchmark.
import type { TestWorker } from "../harness/index.ts";

/** Records that exist in the world under test. */
export interface Subjects {
  playerId: string;
  deathId: string;
  gravestoneId: string;
  tileKey: string;
  instanceId: string;
  transaction: number;
  requestId: number;
  incidentId: number;
  /** A stretch of a few minutes with deaths in it. */
  fromMs: number;
  toMs: number;
}

const NO_INPUT = [undefined];

/** By procedure, the inputs to call it with. A filter that matches nothing is the worst case, so there are several. */
export function sampleQueries(subjects: Subjects): Record<string, unknown[]> {
  const { playerId, deathId, gravestoneId, tileKey, requestId, incidentId, fromMs, toMs } = subjects;
  const { instanceId, transaction } = subjects;
  const during = { from: fromMs, to: toMs };
  const loadout = { items: ["shark:10", "coins:50000"] };
  return {
    "world.status": NO_INPUT,
    "world.all": NO_INPUT,
    "world.map": NO_INPUT,
    "map.layers": NO_INPUT,
    "overview.summary": NO_INPUT,
    "map.extent": [{ layer: null }],
    "map.markers": [
      { minX: -2000, maxX: 2000, minZ: -2000, maxZ: 2000 },
      { minX: 0, maxX: 20, minZ: 0, maxZ: 20 },
      { minX: 0, maxX: 20, minZ: 0, maxZ: 20, layer: "cellar" },
    ],

    "live.locks": [{}, { player: "nobody" }, { zoneType: "WILDERNESS" }, { stage: "dead" }, { cursor: "99" }],
    "live.lock": [{ deathId }],
    "live.gravestones": [{}, { player: "nobody" }],
    "live.gravestone": [{ gravestoneId }],
    "live.piles": [{}, { item: "coins" }, { holding: "death" }, { holding: "protected" }],
    "live.pile": [{ tileKey }],
    "live.pileHistory": [{ tileKey }],
    "live.nodes": [{}, { state: "depleted" }, { resourceId: "nothing" }],
    "live.resourceKinds": NO_INPUT,

    "activity.report": [{ from: 0 }],
    "audit.entries": [
      {},
      { player: playerId },
      { action: "LOOT_SUCCESS" },
      { actor: "nobody" },
      { actor: "*" },
      { outcome: "failed" },
      { player: playerId, outcome: "failed", cursor: "9.world.9" },
      during,
    ],
    "economy.overview": [{}, { hours: 168 }],
    "economy.item": [{ itemId: "coins" }, { itemId: "coins", hours: 168 }],

    "audit.choices": NO_INPUT,
    "audit.heads": NO_INPUT,
    "session.account": NO_INPUT,
    "staff.members": NO_INPUT,
    "staff.signInRules": NO_INPUT,
    "personal.pendingErasures": [{}, { playerId }],
    "keys.list": NO_INPUT,
    "webhooks.endpoints": NO_INPUT,
    "webhooks.deliveries": [{}, { endpoint: 1, state: "failed", cursor: 5 }],

    "support.search": ["p", "player", playerId, "nobody", deathId, tileKey].map((text) => ({ text })),
    "support.players": [{}, { name: "player" }, { name: "zz" }, { state: "online" }, { state: "dead" }],
    "support.player": [{ playerId }],
    "support.container": [
      { playerId, container: "bank" },
      { playerId, container: "bank", search: "nothing" },
    ],
    "support.playerDeaths": [{ playerId }],
    "support.itemActions": [{ playerId }],
    "support.itemHistory": [{ playerId }, { playerId, item: "shark" }, { playerId, ...during }],
    "support.deaths": [{}, { zoneType: "DUEL_ARENA" }, during],
    "support.death": [{ deathId }],

    "ledger.transactions": [{}, { player: playerId }, { item: "shark", ...during }, { reason: "nothing" }],
    "ledger.transaction": [{ id: String(transaction) }],
    "ledger.unit": [{ instanceId }],
    "ledger.unitLife": [{ instanceId }],
    "ledger.crossing": [{ playerId, home: "main", hop: 1 }, { parcelId: "none" }],
    "ledger.trace": [{ transaction }],

    "fleet.health": [{ worldId: "main" }],
    "fleet.whereabouts": [{ playerId }],
    "fleet.hops": [{ playerId }],
    "fleet.deaths": [{ playerId }],
    // It reads only memory, and needs a worlds file.
    "fleet.lastCheck": [],

    "approvals.restoreOptions": [{ deathId }],
    "approvals.searchItems": [{ query: "r" }],
    "approvals.count": NO_INPUT,
    "approvals.waiting": [{}],
    "approvals.decided": [{}],
    "approvals.ofPlayer": [{ playerId }],
    "approvals.ofDeath": [{ deathId }],
    "approvals.ofTicket": [{ text: "T-1" }],
    "approvals.holdings": [{ playerId }],
    "approvals.heldBefore": [{ playerId, itemIds: ["shark"], since: { from: 1 } }],
    "approvals.paidTo": [{ playerId }],
    "approvals.request": [{ id: requestId }],
    "approvals.renumbered": [
      { kind: "request", id: requestId },
      { kind: "incident", id: incidentId },
    ],
    "approvals.notes": [{ playerId }],

    "incidents.preview": [
      { fromMs, toMs, zones: [] },
      { fromMs, toMs, zones: ["WILDERNESS"] },
    ],
    "incidents.list": [{}],
    "incidents.incident": [{ id: incidentId }],
    "incidents.players": [{ id: incidentId }],

    "ops.health": NO_INPUT,
    "ops.now": NO_INPUT,
    "ops.previewReload": NO_INPUT,
    "ops.history": [{ view: "15m" }, { view: "24h" }, { view: { fromMs, toMs } }],
    "ops.deaths": [{ stretch: { fromMs, toMs } }],

    "lab.items": [{ query: "r" }],
    "lab.players": [{ query: "player" }],
    "lab.zones": NO_INPUT,
    "lab.loadoutOf": [{ playerId }],
    "lab.preview": [loadout],
    "lab.simulate": [loadout],
    "lab.faultsAllowed": NO_INPUT,
  };
}

/** Calls a procedure by its path, in process or over HTTP. */
export type Call = (kind: "query" | "mutation", path: string, input: unknown) => Promise<unknown>;

const field = (answer: unknown, name: string): unknown => Object(answer)[name];

/** Asks for a compensation and starts an incident restore, so that the queries about those have something to find. */
export async function openRequests(
  call: Call,
  { playerId, fromMs, toMs }: Pick<Subjects, "playerId" | "fromMs" | "toMs">,
) {
  const action = () => ({ commandId: crypto.randomUUID(), reason: "a sample" });
  await call("mutation", "approvals.compensate", { ...action(), playerId, items: [{ itemId: "shark", quantity: 1 }] });
  const preview = await call("query", "incidents.preview", { fromMs, toMs, zones: [] });
  await call("mutation", "incidents.start", {
    ...action(),
    ...Object(field(preview, "window")),
    seen: field(preview, "totals"),
  });
  return { requestId: 1, incidentId: 1 };
}

/** Gives a new player a unit with its own data. */
export async function grantUnit(worker: TestWorker, call: Call): Promise<Pick<Subjects, "instanceId" | "transaction">> {
  const playerId = `collector-${Date.now()}`;
  await worker.ok(
    { type: "player.join", playerId },
    { type: "item.grant", playerId, itemId: "shark", quantity: 1, data: { weight: 90 } },
  );
  const instanceId = (await worker.client.player(playerId))?.inventory[0]?.instanceId ?? "";
  const first = field(await call("query", "ledger.unit", { instanceId }), "first");
  return { instanceId, transaction: Number(field(first, "transaction")) };
}
