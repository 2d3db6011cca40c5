// What a restore would do and be worth. Pure, so that the browser's preview and the server's check agree.

import type { ItemStack, Refusal } from "@sexton/protocol";
import {
  type CarriedItem,
  countAlike,
  type Death,
  emptyHoldings,
  isAlike,
  planRestore,
  priced,
  STANDING_FATES,
  totalItems,
  totalValue,
  withFate,
} from "@sexton/sim";
import type { ApprovalReason, ItemRequest, Plan } from "@sexton/staff/requests";

export type Losses = Pick<Death, "carried" | "fates">;
/** Units by the player who would lose them. */
export type Takings = { playerId: string; items: ItemStack[] }[];
type Stacks = Record<"moved" | "recreated" | "minted", ItemStack[]> & { takers?: Takings };

export type Kind = "Restore" | "Compensation" | "Confiscation" | "Reclaim";

export function kindOf({ deathId, grounds }: Pick<ItemRequest, "deathId" | "grounds">): Kind {
  if (grounds.includes("confiscation")) return "Confiscation";
  if (grounds.includes("reclaim")) return "Reclaim";
  return deathId === null ? "Compensation" : "Restore";
}

/** These are a command for each holder. A restore is one command, however many takers it has. */
export const takesBack = (request: Pick<ItemRequest, "deathId" | "grounds">) =>
  kindOf(request) === "Confiscation" || kindOf(request) === "Reclaim";

export const EMPTY_PLAN: Plan = { moved: [], recreated: [], minted: [] };

export function pricedPlan({ moved, recreated, minted, takers = [] }: Stacks, known: readonly CarriedItem[]): Plan {
  const plan = { moved: priced(moved, known), recreated: priced(recreated, known), minted: priced(minted, known) };
  if (takers.length === 0) return plan;
  return { ...plan, takers: takers.map(({ playerId, items }) => ({ playerId, items: priced(items, known) })) };
}

/** `plan`, taking from just these players. */
export function withTakers(plan: Plan, takers: NonNullable<Plan["takers"]>): Plan {
  const all = takers.flatMap(({ items }) => items);
  return { ...plan, moved: priced(all, all), takers };
}

const takenFrom = (takings: Takings, playerId: string) =>
  takings.flatMap((taking) => (taking.playerId === playerId ? taking.items : []));

/** As much of `takings` as `limits` also lists, player by player. */
export function takingsWithin(takings: Takings, limits: Takings): Takings {
  return takings.flatMap(({ playerId, items }) => {
    const allowed = within(items, takenFrom(limits, playerId));
    return allowed.length > 0 ? [{ playerId, items: allowed }] : [];
  });
}

export const sameTakings = (a: Takings, b: Takings) =>
  [...a, ...b].every(({ playerId }) => sameItems(takenFrom(a, playerId), takenFrom(b, playerId)));

export function itemsOf({ moved, recreated, minted }: Plan): CarriedItem[] {
  const all = [...moved, ...recreated, ...minted];
  return priced(all, all);
}

export const valueOfPlan = (plan: Plan) => totalValue(itemsOf(plan));

export const unitsIn = (items: readonly ItemStack[]) => items.reduce((sum, { quantity }) => sum + quantity, 0);

/** `items` must list each item once. */
export function without<Item extends ItemStack>(items: readonly Item[], part: readonly ItemStack[]): Item[] {
  return items
    .map((item) => ({ ...item, quantity: item.quantity - countAlike(part, item) }))
    .filter(({ quantity }) => quantity > 0);
}

/** As much of `items` as `limit` also lists. `items` must list each item once. */
export function within<Item extends ItemStack>(items: readonly Item[], limit: readonly ItemStack[]): Item[] {
  return without(items, without(items, limit));
}

export function sameItems(a: readonly ItemStack[], b: readonly ItemStack[]): boolean {
  return [...a, ...b].every((item) => countAlike(a, item) === countAlike(b, item));
}

/** What can come back without minting: all that still lies somewhere, or was destroyed. */
export const lostItems = (death: Losses) => priced(withFate(death, ...STANDING_FATES, "destroyed"), death.carried);

export const takenItems = (death: Losses) => priced(withFate(death, "taken"), death.carried);

/** `fromTakers` is what may come back from the takers, who must be known to hold it. */
export function planFor(
  death: Losses,
  items: ItemStack[],
  maxMinted: ItemStack[],
  fromTakers: Takings = [],
): Plan | Refusal {
  const holdingsOf = (playerId: string) => ({
    ...emptyHoldings(),
    delivery: takenFrom(fromTakers, playerId).map((item) => ({ ...item, stacked: true })),
  });
  // Always with the taken units, so that an item which someone has just picked up is told as such.
  const result = planRestore(death, { items, fromTaker: true, includeTaken: true, maxMinted }, holdingsOf);
  return result.ok ? pricedPlan(result, death.carried) : result;
}

/** As much of `items` as the death allows now, minting no more than `maxMinted`. */
export function planWithin(
  death: Losses,
  items: readonly ItemStack[],
  maxMinted: ItemStack[],
  fromTakers: Takings = [],
): Plan {
  const [lost, taken, returned] = [lostItems(death), takenItems(death), fromTakers.flatMap(({ items }) => items)];
  const possible = totalItems(items).flatMap((item) => {
    const ofTaken = Math.min(countAlike(taken, item), countAlike(returned, item) + countAlike(maxMinted, item));
    const quantity = Math.min(item.quantity, countAlike(lost, item) + ofTaken);
    return quantity > 0 ? [{ ...item, quantity }] : [];
  });
  const plan = planFor(death, possible, maxMinted, fromTakers);
  return "ok" in plan ? EMPTY_PLAN : plan;
}

/** A unit with a `copyOf` is a minted copy, which has no `instanceId` until it exists. */
export type ListedItem = CarriedItem & { copyOf?: string };

/** Shows as its copy each unit with an id that `plan` mints. */
export function withCopies(items: readonly CarriedItem[], plan: Plan): ListedItem[] {
  return items.map((item) => {
    const minted = item.instanceId !== undefined && plan.minted.find((unit) => isAlike(unit, item));
    return minted ? { ...item, instanceId: minted.copyId, copyOf: item.instanceId } : item;
  });
}

export interface Allowance {
  /** The value restored to the player in the last 24 hours. */
  used: number;
  threshold: number;
}

/** Why a restore needs a second person. Empty when it doesn't. */
export function approvalReasons(
  plan: Plan,
  { used, threshold }: Allowance,
  death: { ofRetiredCopy: boolean } | null,
): ApprovalReason[] {
  const reasons: ApprovalReason[] = [];
  if (plan.minted.length > 0) reasons.push("mints");
  if (plan.takers) reasons.push("from_taker");
  // The character lives on in another world, and may still hold there what this copy lost.
  if (death?.ofRetiredCopy) reasons.push("retired_copy");
  if (used + valueOfPlan(plan) > threshold) reasons.push("threshold");
  return reasons;
}
