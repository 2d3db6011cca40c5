// The items in a transfer or a parcel: where each was, and what it is.
import type { ItemStack } from "@sexton/protocol";
import {
  EQUIPMENT_SLOTS,
  idSchema,
  itemDataSchema,
  MAX_CONTAINER_SLOTS,
  MAX_STACK,
  plainMessage,
} from "@sexton/protocol";
import { z } from "zod";
import type { ItemDefinition } from "../catalog/catalog.ts";
import { containerNameRule } from "../catalog/rules.ts";
import type { HoldingKind } from "../ledger/entry.ts";
import { containerOf, HOLDING_KINDS, isContainerKind, slotOf } from "../ledger/entry.ts";
import { kindsOf, parcelsIn } from "../ledger/holdings.ts";
import { toParcel, totalItems } from "../ledger/parcels.ts";
import { mustGet } from "../world/assert.ts";
import type { Holdings, SlottedParcel } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { parseJson } from "./seal.ts";

/** Copies of one account's entries, in order of arrival. */
export type Place = [kind: HoldingKind, entries: SlottedParcel[]];

export interface Cargo {
  places: Place[];
  definitions: ItemDefinition[];
  /** Only of a retired copy: what was destroyed with it in its deaths' locks, gravestones and piles. */
  standing?: ItemStack[];
}

/** Leaves the ledger's sums room to stay exact. */
const MAX_UNITS = 2 ** 48;

export function placesOf(holdings: Holdings): Place[] {
  const copy = (entry: SlottedParcel): SlottedParcel =>
    entry.slot === undefined ? toParcel(entry) : Object.assign(toParcel(entry), { slot: entry.slot });
  return kindsOf(holdings)
    .map((kind): Place => [kind, parcelsIn(holdings, kind).map(copy)])
    .filter(([, entries]) => entries.length > 0);
}

export const entriesIn = (places: readonly Place[]): SlottedParcel[] => places.flatMap(([, entries]) => entries);

export function packCargo({ catalog }: World, places: Place[], standing?: ItemStack[]): string {
  const itemIds = new Set(entriesIn(places).map(({ itemId }) => itemId));
  const definitions = [...itemIds].map((itemId) => {
    const { retired: _retired, ...definition } = mustGet(catalog.items, itemId);
    return definition;
  });
  return JSON.stringify({ places, definitions, standing } satisfies Cargo);
}

/** For cargo that this world packed, or checked before it kept it. */
export const keptCargo = (cargo: string): Cargo => JSON.parse(cargo);

/** The totals of kept cargo. */
export function itemsIn(cargo: string): ItemStack[] {
  const { places, standing = [] } = keptCargo(cargo);
  return totalItems([...entriesIn(places), ...standing]);
}

const list = z.custom<unknown[]>(Array.isArray, "must be a list");
const outline = z.object({ places: list, definitions: list });

const isKind = (kind: HoldingKind) =>
  HOLDING_KINDS.includes(kind) || (isContainerKind(kind) && z.validate(containerNameRule, containerOf(kind)));

const placeSchema = z.tuple([z.string().pipe(z.custom<HoldingKind>()).refine(isKind, "must be a player's"), list]);

const entrySchema = z
  .object({
    itemId: idSchema,
    quantity: z.int().min(1),
    stacked: z.boolean(),
    slot: z.int().min(0).lt(MAX_CONTAINER_SLOTS).optional(),
    instanceId: idSchema.optional(),
    data: itemDataSchema.optional(),
  })
  .refine(
    ({ quantity, stacked, instanceId, data }) =>
      instanceId === undefined ? data === undefined : data !== undefined && quantity === 1 && !stacked,
    "must be one unit with both an id and data, or have neither",
  );

const definitionSchema = z.object({
  id: idSchema,
  name: z.string(),
  value: z.number().min(0).max(Number.MAX_SAFE_INTEGER),
  stackable: z.boolean(),
  tradeable: z.boolean(),
  equipSlot: z.enum([...EQUIPMENT_SLOTS, "2h"]).optional(),
  onDeath: z.enum(["keep", "destroy"]).optional(),
  noteOf: idSchema.optional(),
});

class BadCargo extends Error {}

/** Entry by entry, so that the first bad one ends the work. */
function parsed<Value>(what: string, schema: z.ZodType<Value>, value: unknown): Value {
  const { data, error } = schema.safeParse(value);
  const issue = error?.issues[0];
  if (issue) throw new BadCargo(`${[what, ...issue.path].join(".")} is wrong. ${plainMessage(issue)}`);
  return data as Value;
}

/** The cargo, or what is wrong with it. A checksum shows that text is whole, and not that Sexton wrote it. */
export function checkCargo(cargo: string): Cargo | string {
  try {
    const given = parsed("cargo", outline, parseJson(cargo));
    const definitions = given.definitions.map((definition) => parsed("definition", definitionSchema, definition));
    const places = given.places.map((place): Place => {
      const [kind, entries] = parsed("place", placeSchema, place);
      return [kind, entries.map((entry) => parsed(containerOf(kind), entrySchema, entry))];
    });
    return problemOfLayout(places) ?? problemOfItems(entriesIn(places), definitions) ?? { places, definitions };
  } catch (error) {
    if (error instanceof BadCargo) return error.message;
    throw error;
  }
}

function problemOfLayout(places: Place[]): string | undefined {
  if (new Set(places.map(([kind]) => kind)).size < places.length) return "it lists a place twice";
  const [kind] = places.find(([kind, entries]) => !isLaidOut(kind, entries)) ?? [];
  return kind && `its ${containerOf(kind)} has more in a slot than one can hold, or an entry in no slot`;
}

function isLaidOut(kind: HoldingKind, entries: SlottedParcel[]): boolean {
  const slots = new Set(entries.flatMap(({ slot }) => slot ?? []));
  if (kind === "delivery") return slots.size === 0;
  // Only a container can hold loose units as one stack.
  const fitsSlot = ({ quantity, stacked }: SlottedParcel) =>
    quantity <= (stacked || isContainerKind(kind) ? MAX_STACK : 1);
  return (
    entries.every(fitsSlot) && (slotOf(kind) ? entries.length <= 1 && slots.size === 0 : slots.size === entries.length)
  );
}

function problemOfItems(entries: SlottedParcel[], definitions: ItemDefinition[]): string | undefined {
  if (entries.reduce((units, { quantity }) => units + quantity, 0) > MAX_UNITS) return "it holds too many units";
  const held = new Set(entries.map(({ itemId }) => itemId));
  const definesEachOnce = definitions.every(({ id }) => held.delete(id)) && held.size === 0;
  return definesEachOnce ? undefined : "its definitions are not those of its items";
}
