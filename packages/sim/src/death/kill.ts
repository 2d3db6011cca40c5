import { audit } from "../audit/audit.ts";
import { EQUIPMENT_SLOTS, type ZoneType } from "../catalog/catalog.ts";
import { zoneAt } from "../catalog/zones.ts";
import { notFound, type Result, refuse } from "../commands/results.ts";
import type { CommandOf } from "../commands/schemas.ts";
import { tellAll, tellServer } from "../events/emit.ts";
import { scatterDeathItems } from "../ground/death-drops.ts";
import { holdingOf } from "../ledger/accounts.ts";
import type { HoldingKind } from "../ledger/entry.ts";
import { parcelsIn } from "../ledger/holdings.ts";
import { move } from "../ledger/move.ts";
import { copyParcels, putInBulk, totalItems } from "../ledger/parcels.ts";
import { refuseIfDead, refuseIfMixed } from "../players/guards.ts";
import { noteChange } from "../players/live-players.ts";
import { cleanName } from "../players/names.ts";
import { mustGet } from "../world/assert.ts";
import { clampPosition, isInBounds } from "../world/position.ts";
import type { Death, DeathLock, Parcel, Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { chooseKept } from "./keep.ts";
import { addDeath } from "./live-deaths.ts";
import { scheduleRespawn } from "./respawn-timer.ts";

/** What a death takes, in the order that breaks ties in value. The delivery is not carried. */
const CARRIED_IN: readonly HoldingKind[] = ["inventory", ...EQUIPMENT_SLOTS];

type Killing = Pick<CommandOf<"player.kill">, "killedBy" | "killerId" | "position" | "zoneType">;

export function killPlayer(world: World, command: CommandOf<"player.kill">): Result<"player.kill"> {
  const { playerId, killerId } = command;
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  const killer = killerId === undefined ? undefined : world.players.get(killerId);
  if (killerId !== undefined && !killer) return notFound("player", killerId);
  // A real player may be named as a test player's killer, but real items are never set aside for a test player.
  const refusal = refuseIfDead(player) ?? (killer?.test ? refuseIfMixed(player, killer) : undefined);
  if (refusal) return refusal;
  if (player.lastDeathTick !== null && world.tick - player.lastDeathTick < world.catalog.rules.deathCooldownTicks) {
    return refuse("death_cooldown", `The player last died at tick ${player.lastDeathTick}, too recently to die again`);
  }
  const { deathId, zoneType } = die(world, player, command);
  return { ok: true, deathId, zoneType };
}

export function die(world: World, player: Player, killing: Killing): Death {
  const death = recordDeath(world, player, killing);
  const { deathId, playerId, killedBy, position } = death;
  player.position = position;
  player.deathId = deathId;
  player.lastDeathTick = world.tick;
  noteChange(world, player, "players");
  scheduleRespawn(world, player, world.catalog.rules.deathAnimationTicks);

  tellAll(world, death, {
    type: "ENTITY_DEATH",
    entityId: playerId,
    entityType: "player",
    killedBy,
    deathPosition: position,
    deathId,
  });
  tellAll(world, death, { type: "PLAYER_SET_DEAD", playerId, isDead: true, deathPosition: position, deathId });
  if (killing.position && !isInBounds(killing.position)) {
    audit(world, {
      action: "DEATH_POSITION_CLAMPED",
      success: true,
      playerId,
      deathId,
      details: { reported: killing.position },
    });
  }

  if (!death.lock) death.fates = carriedBy(player).map((parcel) => ({ ...parcel, fate: "kept", tick: world.tick }));
  else {
    tellServer(world, death, { type: "DEATH_LOCK_OPENED", playerId, deathId });
    if (death.zoneType === "SAFE_AREA") lockItems(world, player, death, death.lock);
    else dropItems(world, player, death, death.lock);
  }
  return death;
}

function recordDeath(world: World, player: Player, killing: Killing): Death {
  const position = killing.position ? clampPosition(killing.position) : player.position;
  const zoneType: ZoneType =
    player.duelOpponentId !== null ? "DUEL_ARENA" : (killing.zoneType ?? zoneAt(world.catalog, position));
  const killer = killing.killerId === undefined ? undefined : mustGet(world.players, killing.killerId);
  const death: Death = {
    deathId: `death_${++world.counters.death}`,
    playerId: player.playerId,
    test: player.test,
    tick: world.tick,
    timeMs: world.timeMs,
    zoneType,
    position,
    killedBy: cleanName(killing.killedBy ?? killer?.name ?? ""),
    killerId: killer?.playerId ?? null,
    wasOnline: player.online,
    carried: totalItems(carriedBy(player)).map(({ itemId, quantity }) => {
      const { name, value } = mustGet(world.catalog.items, itemId);
      return { itemId, quantity, name, value };
    }),
    fates: [],
    lock: zoneType === "DUEL_ARENA" ? null : { items: [], keptItems: [], held: [], heldKept: [], clearedTick: null },
    respawnedTick: null,
    gravestoneId: null,
    groundItemIds: [],
  };
  addDeath(world, death);
  world.journal.changed.deaths.add(death);
  world.journal.newDeaths.push(death);
  return death;
}

function carriedBy({ holdings }: Player): Parcel[] {
  const carried: Parcel[] = [];
  for (const kind of CARRIED_IN) for (const parcel of parcelsIn(holdings, kind)) putInBulk(carried, parcel);
  return carried;
}

function lockItems(world: World, player: Player, death: Death, lock: DeathLock): void {
  const entries = CARRIED_IN.flatMap((kind) =>
    parcelsIn(player.holdings, kind).map(({ itemId, quantity }) => ({ kind, itemId, quantity })),
  );
  for (const kept of chooseKept(world.catalog, entries)) {
    move(world, holdingOf(player, kept.kind), { kind: "kept", death }, kept, "death", death.deathId);
  }
  for (const kind of CARRIED_IN) {
    for (const item of totalItems(parcelsIn(player.holdings, kind))) {
      move(world, holdingOf(player, kind), { kind: "lock", death }, item, "death", death.deathId);
    }
  }
  lock.keptItems = copyParcels(lock.heldKept);
  lock.items = copyParcels(lock.held);
}

function dropItems(world: World, player: Player, death: Death, lock: DeathLock): void {
  lock.items = carriedBy(player);
  const loads = CARRIED_IN.map((kind) => ({
    from: holdingOf(player, kind),
    parcels: parcelsIn(player.holdings, kind),
  }));
  scatterDeathItems(world, death, loads, { ownerId: death.killerId ?? death.playerId, reason: "death" });
}
