import { isCreatable } from "../catalog/catalog.ts";
import { notFound, OK, type Refusal, type Result } from "../commands/results.ts";
import type { CommandOf } from "../commands/schemas.ts";
import { inventoryOf, sink, source } from "../ledger/accounts.ts";
import { move } from "../ledger/move.ts";
import { totalItems } from "../ledger/parcels.ts";
import { mustGet } from "../world/assert.ts";
import type { Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { inventoryFull, refuseIfDead, refuseIfMixed, refuseIfNotHeld } from "./guards.ts";
import { DraftInventory } from "./inventory.ts";

type Moves = CommandOf<"item.exchange">["moves"];

export function exchangeItems(world: World, { moves, reason }: CommandOf<"item.exchange">): Result<"item.exchange"> {
  const parties = new Map<string, Player>();
  for (const { from, to, itemId } of moves) {
    for (const playerId of [from, to]) {
      if (playerId === undefined) continue;
      const player = world.players.get(playerId);
      if (!player) return notFound("player", playerId);
      parties.set(playerId, player);
    }
    const known = from === undefined ? isCreatable(world.catalog, itemId) : world.catalog.items.has(itemId);
    if (!known) return notFound("item", itemId);
  }
  const refusal = checkParties([...parties.values()], moves) ?? checkRoom(world, parties, moves);
  if (refusal) return refusal;

  for (const item of moves) {
    const from = item.from === undefined ? source("exchange") : inventoryOf(mustGet(parties, item.from));
    const to = item.to === undefined ? sink("exchange") : inventoryOf(mustGet(parties, item.to));
    move(world, from, to, item, reason);
  }
  return OK;
}

function checkParties(parties: Player[], moves: Moves): Refusal | undefined {
  const firstOf = (refusals: (Refusal | undefined)[]) => refusals.find((refusal) => refusal !== undefined);
  const givenBy = ({ playerId }: Player) => totalItems(moves.filter(({ from }) => from === playerId));
  return (
    firstOf(parties.map(refuseIfDead)) ??
    firstOf(parties.map((player) => refuseIfMixed(player, parties[0] ?? player))) ??
    firstOf(parties.flatMap((player) => givenBy(player).map((item) => refuseIfNotHeld(player, item))))
  );
}

function checkRoom(world: World, parties: Map<string, Player>, moves: Moves): Refusal | undefined {
  const drafts = new Map(
    [...parties].map(([playerId, { holdings }]) => [playerId, new DraftInventory(world, holdings.inventory)]),
  );
  for (const item of moves) {
    const parcels = item.from === undefined ? [item] : mustGet(drafts, item.from).take(item);
    if (item.to !== undefined) for (const parcel of parcels) mustGet(drafts, item.to).put(parcel);
  }
  for (const [playerId, draft] of drafts) if (!draft.fits) return inventoryFull({ playerId });
  return undefined;
}
