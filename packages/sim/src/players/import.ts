// Moving an account in from another system.
import type { CommandOf, Refusal, Result } from "@sexton/protocol";
import { EQUIPMENT_SLOTS, MAX_STACK, notFound, refuse } from "@sexton/protocol";
import { tellServer } from "../events/emit.ts";
import { playerAway } from "../hops/guards.ts";
import { slotRules, source } from "../ledger/accounts.ts";
import type { HoldingKind } from "../ledger/entry.ts";
import { containerKind, containerOf, slotOf } from "../ledger/entry.ts";
import { own } from "../ledger/holdings.ts";
import { move, newUnits } from "../ledger/move.ts";
import { mustGet } from "../world/assert.ts";
import { within } from "../world/position.ts";
import type { Holdings } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { refuseIfUnwearable } from "./equipment.ts";
import { refuseIfNotCreatable } from "./guards.ts";
import { createPlayer } from "./live-players.ts";
import { cleanName } from "./names.ts";
import { refuseNewPlayerId } from "./presence.ts";
import { sharesSlot } from "./room.ts";

type Import = CommandOf<"player.import">;
type Entry = NonNullable<Import["inventory"]>[number];

export function importPlayer(world: World, command: Import): Result<"player.import"> {
  const { playerId } = command;
  const known = world.players.get(playerId);
  if (known?.imported) return { ok: true, skipped: true };
  if (known?.travel?.awayTo) return playerAway(known.playerId, known.travel.awayTo);
  if (known) return refuse("already_exists", `${JSON.stringify(playerId)} already plays here, and was never imported`);
  const places = placesOf(command);
  const refusal =
    refuseNewPlayerId(playerId) ??
    checkContainers(world, command) ??
    checkItems(world, places) ??
    checkWorn(world, command);
  if (refusal) return refusal;
  if (command.dryRun) return { ok: true, skipped: false };

  const position = within(world, command.position ?? world.catalog.rules.respawnPosition);
  const player = createPlayer(world, { playerId, name: cleanName(command.name ?? playerId), test: false, position });
  player.imported = true;
  world.journal.imported.add(player);
  for (const [kind, entries] of places) {
    for (const entry of entries)
      move(world, source("import"), { kind, player, slot: entry.slot }, newUnits(world, entry), "import");
  }
  tellServer(world, player, { type: "PLAYER_IMPORTED", playerId, name: player.name });
  return { ok: true, skipped: false };
}

function placesOf({ inventory = [], equipment = {}, containers = {} }: Import): [HoldingKind, Entry[]][] {
  return [
    ["inventory", inventory],
    ...EQUIPMENT_SLOTS.flatMap((slot): [HoldingKind, Entry[]][] =>
      equipment[slot] ? [[slot, [equipment[slot]]]] : [],
    ),
    ...Object.entries(containers).map(([name, entries]): [HoldingKind, Entry[]] => [containerKind(name), entries]),
  ];
}

function checkContainers({ catalog }: World, { containers = {} }: Import): Refusal | undefined {
  const unknown = Object.keys(containers).find((name) => !own(catalog.rules.containers, name));
  return unknown === undefined ? undefined : notFound("container", unknown);
}

function checkItems(world: World, places: [HoldingKind, Entry[]][]): Refusal | undefined {
  for (const [kind, entries] of places) {
    let refusal: Refusal | undefined;
    for (const entry of entries) refusal ??= refuseIfNotCreatable(world, entry);
    if (!slotOf(kind)) refusal ??= checkSlots(world, kind, entries);
    if (refusal) return { ...refusal, message: `${containerOf(kind)}: ${refusal.message}` };
  }
  return undefined;
}

/** Counts the slots that the entries need, and sees that those which name one can have it. */
function checkSlots(world: World, kind: HoldingKind, entries: Entry[]): Refusal | undefined {
  const { slots } = slotRules(world, kind);
  const named = new Set<number>();
  const stacks = new Map<string, number>();
  let needed = 0;
  for (const { itemId, quantity, slot, data } of entries) {
    const item = () => JSON.stringify(itemId);
    const shares = sharesSlot(world, kind, { itemId, data, stacked: false });
    const stacked = shares ? stacks.get(itemId) : undefined;
    if (slot !== undefined) {
      if (slot >= slots) return refuse("not_found", `${item()} is in slot ${slot}, and the last is ${slots - 1}`);
      if (named.has(slot)) return refuse("invalid_command", `${item()} shares slot ${slot} with another entry`);
      if (stacked !== undefined)
        return refuse("invalid_command", `${item()} stacks here, so it can't also be in slot ${slot}`);
      if (!shares && quantity > 1)
        return refuse("invalid_command", `${item()} doesn't stack, so slot ${slot} can't hold ${quantity}`);
      named.add(slot);
    }
    const total = quantity + (stacked ?? 0);
    if (total > MAX_STACK) return refuse("inventory_full", `${total} of ${item()} is more than a stack holds`);
    if (shares) stacks.set(itemId, total);
    else needed += quantity;
  }
  needed += stacks.size;
  return needed > slots ? refuse("inventory_full", `this needs ${needed} slots, and there are ${slots}`) : undefined;
}

function checkWorn(world: World, { equipment = {} }: Import): Refusal | undefined {
  const worn: Holdings["equipment"] = {};
  for (const slot of EQUIPMENT_SLOTS) {
    const entry = equipment[slot];
    if (!entry) continue;
    const item = mustGet(world.catalog.items, entry.itemId);
    const refusal =
      entry.quantity > 1 && !item.stackable
        ? refuse("invalid_command", `${JSON.stringify(item.id)} doesn't stack, so ${entry.quantity} can't be worn`)
        : refuseIfUnwearable(world, worn, item, slot);
    if (refusal) return { ...refusal, message: `equipment: ${refusal.message}` };
    worn[slot] = { ...entry, stacked: item.stackable };
  }
  return undefined;
}
