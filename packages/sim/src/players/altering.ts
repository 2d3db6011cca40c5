// Commands that change units where they lie.
import type { CommandOf, Result } from "@sexton/protocol";
import { isRefusal, notFound, OK, refuse } from "@sexton/protocol";
import { holdingOf, slotRules } from "../ledger/accounts.ts";
import { containerOf } from "../ledger/entry.ts";
import { heldAt, kindsOf, parcelsIn } from "../ledger/holdings.ts";
import { alter } from "../ledger/move.ts";
import { toParcel } from "../ledger/parcels.ts";
import type { World } from "../world/world.ts";
import { refuseIfDead } from "./guards.ts";
import { findSlots } from "./places.ts";

export function arrangeItem(world: World, command: CommandOf<"item.arrange">): Result<"item.arrange"> {
  const { playerId, from, to } = command;
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  const place = refuseIfDead(player) ?? findSlots(world, player, command.container);
  if (isRefusal(place)) return place;

  const name = containerOf(place.kind);
  const moved = heldAt(player.holdings, place.kind, from);
  // What lies past the end, because the rules changed, can still be moved in.
  const missing = (moved ? [to] : [from, to]).find((slot) => slot >= slotRules(world, place.kind).slots);
  if (missing !== undefined) return refuse("not_found", `The ${name} has no slot ${missing}`);
  if (!moved) return refuse("not_held", `Slot ${from} of the ${name} of ${JSON.stringify(playerId)} is empty`);

  // Without the unit's id, since it is no part of that unit's history.
  const { itemId, quantity, stacked } = moved;
  if (from !== to) alter(world, { ...place, slot: from }, to, { itemId, quantity, stacked }, "arrange");
  return OK;
}

export function updateItem(
  world: World,
  { playerId, instanceId, data }: CommandOf<"item.update">,
): Result<"item.update"> {
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  const dead = refuseIfDead(player);
  if (dead) return dead;

  for (const kind of kindsOf(player.holdings)) {
    const unit = parcelsIn(player.holdings, kind).find((entry) => entry.instanceId === instanceId);
    if (!unit) continue;
    alter(world, holdingOf(player, kind), undefined, { ...toParcel(unit), data }, "update");
    return OK;
  }
  return refuse("not_held", `${JSON.stringify(playerId)} holds no unit with the id ${JSON.stringify(instanceId)}`);
}
