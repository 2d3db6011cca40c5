// One death, played out on the real rules with nobody stepping in.

import type {
  Command,
  CommandOf,
  DeathRules,
  DeathView,
  PileView,
  PlayerView,
  Position,
  Refusal,
  WorldEvent,
  ZoneType,
} from "@sexton/protocol";
import type { Catalog, CatalogIndex } from "../catalog/catalog.ts";
import { TICK_MS } from "../catalog/rules.ts";
import { areaAt } from "../catalog/zones.ts";
import { totalItems } from "../ledger/parcels.ts";
import { Sandbox } from "../sandbox.ts";
import { assert, mustGet } from "../world/assert.ts";
import { groupBy } from "../world/order.ts";
import type { CarriedItem } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { headlinesOf } from "./headlines.ts";

/** The fields of `staff.testDeath`, so that one set-up can be simulated and then triggered. */
export type DeathSetup = Omit<CommandOf<"staff.testDeath">, "type" | "id" | "actor" | "reason">;

export interface DeathPreview {
  zoneType: ZoneType;
  /** Null on unmapped land. */
  areaName: string | null;
  position: Position;
  /** Each list is in order of unit value, highest first. */
  kept: CarriedItem[];
  dropped: CarriedItem[];
  /** By the death itself. Left out if there are none. */
  destroyed?: CarriedItem[];
  rules?: DeathRules;
}

/** A tick at which something changed, and how things stand when it is over. The death is at tick 0. */
export interface Moment extends Pick<DeathView, "lock" | "gravestone" | "fates"> {
  tick: number;
  headlines: string[];
  events: WorldEvent[];
  player: PlayerView;
  pile: PileView;
}

export interface DeathSimulation {
  ok: true;
  preview: DeathPreview;
  timeline: Moment[];
}

const VICTIM = "victim";
const RIVAL = "rival";

/** Refuses the same set-ups as a running world would, apart from an unknown `killerId`, who is made up here. */
export function simulateDeath(fullCatalog: CatalogIndex, setup: DeathSetup): DeathSimulation | Refusal {
  const catalog = catalogFor(fullCatalog, setup);
  const trial = new Sandbox(catalog);
  const check = trial.send({ ...setup, killerId: undefined, type: "staff.testDeath", actor: "lab", reason: "check" });
  if (!check.ok) return check;

  // The victim is an ordinary player, since a test player's events all go to the server and would hide who sees what.
  const sandbox = new Sandbox(catalog);
  const playerId = setup.killerId === VICTIM ? `${VICTIM}_2` : VICTIM;
  // The set-up takes a tick, and starting early puts the death at tick 0.
  sandbox.world.tick = -2;
  const refusal = sandbox.tick(prepare(sandbox.world, playerId, setup)).results.find((result) => !result.ok);
  if (refusal) return refusal;

  const { killedBy, killerId, position, itemsKept } = setup;
  const { events, newDeaths } = sandbox.tick([
    { type: "player.kill", playerId, killedBy, killerId, position, itemsKept },
  ]);
  const deathId = newDeaths[0]?.deathId;
  assert(deathId !== undefined, "a living player can be killed");

  const timeline = [momentOf(sandbox, deathId, events)];
  for (let next = nextChange(sandbox, playerId); next; next = nextChange(sandbox, playerId)) {
    if (next.length > 0) timeline.push(momentOf(sandbox, deathId, next));
  }
  return { ok: true, preview: previewOf(fullCatalog, deathIn(sandbox, deathId)), timeline };
}

/** What a death kept and dropped, under the catalog's names and values. */
export function previewOf(catalog: CatalogIndex, { zoneType, position, fates, rules }: DeathView): DeathPreview {
  const shares = groupBy(fates, ({ fate, cause }) =>
    fate === "kept" ? fate : cause === "on_death" ? "destroyed" : "dropped",
  );
  const list = (share: "kept" | "dropped" | "destroyed") =>
    totalItems(shares.get(share) ?? [])
      .map((stack) => {
        const { name = stack.itemId, value = 0 } = catalog.items.get(stack.itemId) ?? {};
        return { ...stack, name, value };
      })
      .sort((a, b) => b.value - a.value);
  const areaName = areaAt(catalog, position)?.name ?? null;
  return {
    zoneType,
    areaName,
    position,
    kept: list("kept"),
    dropped: list("dropped"),
    ...(shares.has("destroyed") && { destroyed: list("destroyed") }),
    ...(rules && { rules }),
  };
}

/** Only what the death touches. Retired items are revived, so that the victim can be given them. */
function catalogFor({ rules, areas, items }: CatalogIndex, { loadout }: DeathSetup): Catalog {
  const carried = loadout.flatMap(({ itemId }) => items.get(itemId) ?? []);
  const revived = carried.map(({ retired: _retired, ...item }) => item);
  return { rules, areas: [...areas], items: revived, npcs: [], resources: [], nodes: [] };
}

function prepare({ catalog }: World, playerId: string, setup: DeathSetup): Command[] {
  const wearing: Command[] = [];
  const carrying: Command[] = [];
  for (const { itemId, quantity, equipped, container, data } of setup.loadout) {
    const wearable = mustGet(catalog.items, itemId).stackable ? quantity : 1;
    const worn = equipped ? wearable : 0;
    const grant = { type: "item.grant", playerId, itemId, data } as const;
    if (worn > 0) wearing.push({ ...grant, quantity: worn }, { type: "item.equip", playerId, itemId });
    if (quantity > worn) carrying.push({ ...grant, quantity: quantity - worn, container });
  }
  const rivalId = setup.killerId ?? RIVAL;
  const commands: Command[] = [
    { type: "player.join", playerId, position: setup.position },
    { type: "player.join", playerId: rivalId },
    ...wearing,
    ...carrying,
  ];
  if (setup.inDuel) commands.push({ type: "duel.start", playerIds: [playerId, rivalId] });
  if (setup.offline) commands.push({ type: "player.leave", playerId });
  return commands;
}

/** Runs the next tick at which anything can happen, and gives its events. Undefined when the story is over. */
function nextChange(sandbox: Sandbox, playerId: string): WorldEvent[] | undefined {
  const { world } = sandbox;
  const dueTick = nextDueTick(world);
  if (dueTick !== undefined) return tickAt(sandbox, dueTick);

  const player = world.players.get(playerId);
  if (!player?.deathId) return undefined;
  // No timer respawns a player who is in a duel, or offline with no lock, so we do what a game would in the end.
  const type = player.duelOpponentId === null ? "player.join" : "duel.end";
  return tickAt(sandbox, world.tick + world.catalog.rules.deathAnimationTicks, [{ type, playerId }]);
}

function nextDueTick({ players, gravestones, groundStacks }: World): number | undefined {
  const deadlines = [
    ...[...players.values()].map((player) => player.respawnTick),
    ...[...gravestones.values()].flatMap((gravestone) => [gravestone.warningTick, gravestone.expiresAtTick]),
    ...[...groundStacks.values()].flatMap((stack) => [stack.lootProtectionTick, stack.despawnTick]),
  ].filter((tick) => tick !== null);
  return deadlines.length > 0 ? Math.min(...deadlines) : undefined;
}

/** A tick with nothing due changes only the clock, so those are jumped over: a timer may be years long. */
function tickAt(sandbox: Sandbox, tick: number, commands: Command[] = []): WorldEvent[] {
  const { world } = sandbox;
  const idleTicks = Math.max(0, tick - world.tick - 1);
  world.tick += idleTicks;
  world.timeMs += idleTicks * TICK_MS;
  return sandbox.tick(commands).events;
}

function deathIn(sandbox: Sandbox, deathId: string): DeathView {
  const death = sandbox.death(deathId);
  assert(death, "a sandbox keeps every death");
  return death;
}

function momentOf(sandbox: Sandbox, deathId: string, events: WorldEvent[]): Moment {
  const { playerId, position, lock, gravestone, fates } = deathIn(sandbox, deathId);
  const player = sandbox.player(playerId);
  assert(player, "a sandbox keeps every player");
  const { tick } = sandbox.world;
  return {
    tick,
    headlines: headlinesOf(events),
    events,
    player,
    lock,
    gravestone,
    pile: sandbox.pile(position),
    fates,
  };
}
