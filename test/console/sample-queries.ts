// A call of every console query, with each filter, for the test of query plans and for the benchmark.

/** Records that exist in the world under test. */
export interface Subjects {
  playerId: string;
  deathId: string;
  gravestoneId: string;
  tileKey: string;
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
  const during = { from: fromMs, to: toMs };
  const loadout = { items: ["shark:10", "coins:50000"] };
  return {
    "world.status": NO_INPUT,
    "world.areas": NO_INPUT,
    "overview.summary": NO_INPUT,
    "map.markers": [
      { minX: -2000, maxX: 2000, minZ: -2000, maxZ: 2000 },
      { minX: 0, maxX: 20, minZ: 0, maxZ: 20 },
    ],

    "live.locks": [{}, { player: "nobody" }, { zoneType: "WILDERNESS" }, { stage: "dead" }, { cursor: "99" }],
    "live.lock": [{ deathId }],
    "live.gravestones": [{}, { player: "nobody" }],
    "live.gravestone": [{ gravestoneId }],
    "live.piles": [{}, { item: "coins" }, { holding: "death" }, { holding: "protected" }],
    "live.pile": [{ tileKey }],
    "live.nodes": [{}, { state: "depleted" }, { resourceId: "nothing" }],
    "live.resourceKinds": NO_INPUT,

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
    "audit.choices": NO_INPUT,
    "staff.members": NO_INPUT,

    "support.search": ["p", "player", playerId, "nobody", deathId, tileKey].map((text) => ({ text })),
    "support.players": [{}, { name: "player" }, { name: "zz" }, { state: "online" }, { state: "dead" }],
    "support.player": [{ playerId }],
    "support.playerDeaths": [{ playerId }],
    "support.itemActions": [{ playerId }],
    "support.itemHistory": [{ playerId }, { playerId, item: "shark" }, { playerId, ...during }],
    "support.deaths": [{}, { zoneType: "DUEL_ARENA" }, during],
    "support.death": [{ deathId }],

    "approvals.restoreOptions": [{ deathId }],
    "approvals.searchItems": [{ query: "r" }],
    "approvals.count": NO_INPUT,
    "approvals.waiting": [{}],
    "approvals.decided": [{}],
    "approvals.open": [{ playerId }, { deathId }],
    "approvals.request": [{ id: requestId }],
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
