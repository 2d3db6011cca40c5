// A gravestone from its raising to its removal.

import type { GravestoneRemovalCause, ItemStack } from "@sexton/protocol";
import { tellAll, tellPlayer } from "../events/emit.ts";
import { scatterDeathItems } from "../ground/death-drops.ts";
import { move } from "../ledger/move.ts";
import { countStacks } from "../ledger/parcels.ts";
import { fireDue } from "../ledger/transaction.ts";
import { mustGet } from "../world/assert.ts";
import { deathOrder } from "../world/order.ts";
import type { Death, Gravestone, Player } from "../world/records.ts";
import { gravestoneView, pauseOf } from "../world/views.ts";
import type { World } from "../world/world.ts";

export function addGravestone(world: World, gravestone: Gravestone): void {
  world.gravestones.set(gravestone.gravestoneId, gravestone);
  if (gravestone.pausedAtTick !== undefined) return;
  world.timers.gravestoneWarnings.add(gravestone.warningTick, gravestone);
  world.timers.gravestoneExpiries.add(gravestone.expiresAtTick, gravestone);
}

function withdrawGravestone(world: World, gravestone: Gravestone): void {
  world.gravestones.delete(gravestone.gravestoneId);
  world.timers.gravestoneWarnings.cancel(gravestone.warningTick, gravestone);
  world.timers.gravestoneExpiries.cancel(gravestone.expiresAtTick, gravestone);
  world.journal.changed.gravestones.add(gravestone);
}

/** Puts `items`, which the death's lock holds, into a new gravestone where the player died. */
export function raiseGravestone(world: World, death: Death, items: ItemStack[]): void {
  const { gravestoneTicks, gravestoneWarningTicks } = world.catalog.rules;
  const expiresAtTick = world.tick + gravestoneTicks;
  const gravestone: Gravestone = {
    gravestoneId: `gravestone_${++world.counters.gravestone}`,
    deathId: death.deathId,
    playerId: death.playerId,
    test: death.test,
    position: death.position,
    spawnedTick: world.tick,
    warningTick: Math.max(world.tick, expiresAtTick - gravestoneWarningTicks),
    expiresAtTick,
    items: [],
    removedTick: null,
    removalCause: null,
  };
  addGravestone(world, gravestone);
  death.gravestoneId = gravestone.gravestoneId;
  for (const item of items) move(world, { kind: "lock", death }, { kind: "gravestone", gravestone }, item, "respawn");
  tellAll(world, gravestone, { type: "GRAVESTONE_SPAWNED", ...gravestoneView(gravestone) });
}

export function extendGravestone(world: World, gravestone: Gravestone, ticks: number): void {
  withdrawGravestone(world, gravestone);
  gravestone.expiresAtTick += ticks;
  const warningTick = gravestone.expiresAtTick - world.catalog.rules.gravestoneWarningTicks;
  if (warningTick >= (gravestone.pausedAtTick ?? world.tick)) gravestone.warningTick = warningTick;
  addGravestone(world, gravestone);
  announceUpdate(world, gravestone);
}

/** Stops or starts the ageing of a player's gravestones, as the rules and their being online now call for. */
export function pauseOrResumeGravestones(world: World, { playerId, online }: Player): void {
  const pauses = world.catalog.rules.gravestonePausesOffline && !online;
  for (const { gravestoneId } of [...(world.deathsByPlayer.get(playerId) ?? [])].sort(deathOrder)) {
    const gravestone = gravestoneId === null ? undefined : mustGet(world.gravestones, gravestoneId);
    if (!gravestone || pauses === (gravestone.pausedAtTick !== undefined)) continue;
    withdrawGravestone(world, gravestone);
    if (gravestone.pausedAtTick === undefined) gravestone.pausedAtTick = world.tick;
    else {
      const pausedTicks = world.tick - gravestone.pausedAtTick;
      gravestone.expiresAtTick += pausedTicks;
      if (gravestone.warningTick !== null) gravestone.warningTick += pausedTicks;
      delete gravestone.pausedAtTick;
    }
    addGravestone(world, gravestone);
    announceUpdate(world, gravestone);
  }
}

/** Call after taking from a gravestone: an empty one goes at once. */
export function afterTaking(world: World, gravestone: Gravestone, cause: GravestoneRemovalCause): void {
  const { gravestoneId, deathId } = gravestone;
  if (gravestone.items.length > 0) {
    announceUpdate(world, gravestone);
    return;
  }
  withdrawGravestone(world, gravestone);
  gravestone.removedTick = world.tick;
  gravestone.removalCause = cause;
  mustGet(world.deaths, deathId).gravestoneId = null;
  tellAll(world, gravestone, { type: "GRAVESTONE_REMOVED", gravestoneId, deathId, cause });
}

function announceUpdate(world: World, gravestone: Gravestone): void {
  const { gravestoneId, deathId, expiresAtTick, items } = gravestone;
  tellAll(world, gravestone, {
    type: "GRAVESTONE_UPDATED",
    gravestoneId,
    deathId,
    lootItemCount: countStacks(items),
    expiresAtTick,
    ...pauseOf(gravestone),
  });
}

export function ageGravestones(world: World): void {
  for (const gravestone of world.timers.gravestoneWarnings.takeDue(world.tick)) {
    const { gravestoneId, deathId, playerId, expiresAtTick } = gravestone;
    gravestone.warningTick = null;
    world.journal.changed.gravestones.add(gravestone);
    tellPlayer(world, gravestone, playerId, { type: "GRAVESTONE_WARNING", gravestoneId, deathId, expiresAtTick });
  }
  fireDue(world, world.timers.gravestoneExpiries, (gravestone) => {
    const { gravestoneId, deathId, playerId, items } = gravestone;
    tellAll(world, gravestone, { type: "DEATH_HEADSTONE_EXPIRED", headstoneId: gravestoneId, playerId, deathId });
    const load = { from: { kind: "gravestone", gravestone } as const, parcels: items };
    scatterDeathItems(world, mustGet(world.deaths, deathId), [load], { reason: "gravestone expired" });
    afterTaking(world, gravestone, "expired");
  });
}
