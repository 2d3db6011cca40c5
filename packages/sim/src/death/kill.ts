import type { CommandOf } from "@sexton/protocol";
import { notFound, type Result, refuse, type ZoneType } from "@sexton/protocol";
import { audit } from "../audit/audit.ts";
import { zoneAt } from "../catalog/zones.ts";
import { tellAll, tellServer } from "../events/emit.ts";
import { totalItems } from "../ledger/parcels.ts";
import { refuseIfDead, refuseIfMixed } from "../players/guards.ts";
import { noteChange } from "../players/live-players.ts";
import { cleanName } from "../players/names.ts";
import { mustGet } from "../world/assert.ts";
import { isInBounds, within } from "../world/position.ts";
import type { Death, Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { carriedBy, divideItems, inBulk } from "./divide.ts";
import { addDeath } from "./live-deaths.ts";
import { scheduleRespawn } from "./respawn-timer.ts";

type Killing = Pick<CommandOf<"player.kill">, "killedBy" | "killerId" | "position" | "zoneType" | "itemsKept">;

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
  if (killing.position && !isInBounds(killing.position, world.catalog.rules.worldBounds)) {
    audit(world, {
      action: "DEATH_POSITION_CLAMPED",
      success: true,
      playerId,
      deathId,
      details: { reported: killing.position },
    });
  }

  if (!death.lock)
    death.fates = inBulk(carriedBy(world, player, false)).map((parcel) => ({
      ...parcel,
      fate: "kept",
      tick: world.tick,
    }));
  else {
    tellServer(world, death, { type: "DEATH_LOCK_OPENED", playerId, deathId });
    divideItems(world, player, death, death.lock, killing.itemsKept);
  }
  return death;
}

function recordDeath(world: World, player: Player, killing: Killing): Death {
  const position = killing.position ? within(world, killing.position) : player.position;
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
    carried: totalItems(carriedBy(world, player, zoneType !== "DUEL_ARENA")).map((item) => {
      const { name, value } = mustGet(world.catalog.items, item.itemId);
      return Object.assign(item, { name, value });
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
