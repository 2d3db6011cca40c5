// What a restore would do and be worth. Pure, so that the browser's preview and the server's check agree.
import type { Ground, Plan } from "@sexton/db/staff/desk";
import {
  type CarriedItem,
  countUnits,
  type Death,
  type ItemStack,
  planRestore,
  type Refusal,
  STANDING_FATES,
  totalItems,
  withFate,
} from "@sexton/sim";
import { totalValue } from "../ui/item";

export type Losses = Pick<Death, "carried" | "fates">;
type Stacks = Record<keyof Plan, ItemStack[]>;

export const EMPTY_PLAN: Plan = { moved: [], recreated: [], minted: [] };

/** One entry an item, under its name and value in `known`. */
export function priced(stacks: readonly ItemStack[], known: readonly CarriedItem[]): CarriedItem[] {
  return totalItems(stacks).map(({ itemId, quantity }) => {
    const { name = itemId, value = 0 } = known.find((item) => item.itemId === itemId) ?? {};
    return { itemId, quantity, name, value };
  });
}

export function pricedPlan({ moved, recreated, minted }: Stacks, known: readonly CarriedItem[]): Plan {
  return { moved: priced(moved, known), recreated: priced(recreated, known), minted: priced(minted, known) };
}

export function itemsOf({ moved, recreated, minted }: Plan): CarriedItem[] {
  const all = [...moved, ...recreated, ...minted];
  return priced(all, all);
}

export const valueOfPlan = (plan: Plan) => totalValue(itemsOf(plan));

export const unitsIn = (items: readonly ItemStack[]) => items.reduce((sum, { quantity }) => sum + quantity, 0);

/** `items` must list each item once. */
export function without(items: readonly CarriedItem[], part: readonly ItemStack[]): CarriedItem[] {
  return items
    .map((item) => ({ ...item, quantity: item.quantity - countUnits(part, item.itemId) }))
    .filter(({ quantity }) => quantity > 0);
}

export function sameItems(a: readonly ItemStack[], b: readonly ItemStack[]): boolean {
  return [...a, ...b].every(({ itemId }) => countUnits(a, itemId) === countUnits(b, itemId));
}

/** What can come back without minting: all that still lies somewhere, or was destroyed. */
export const lostItems = (death: Losses) => priced(withFate(death, ...STANDING_FATES, "destroyed"), death.carried);

export const takenItems = (death: Losses) => priced(withFate(death, "taken"), death.carried);

export function planFor(death: Losses, items: ItemStack[], maxMinted: ItemStack[]): Plan | Refusal {
  // Always with the taken units, so that an item which someone has just picked up is told as such.
  const result = planRestore(death, { items, includeTaken: true, maxMinted });
  return result.ok ? pricedPlan(result, death.carried) : result;
}

/** As much of `items` as the death allows now, minting no more than `maxMinted`. */
export function planWithin(death: Losses, items: readonly ItemStack[], maxMinted: ItemStack[]): Plan {
  const [lost, taken] = [lostItems(death), takenItems(death)];
  const possible = totalItems(items).flatMap(({ itemId, quantity }) => {
    const mintable = Math.min(countUnits(taken, itemId), countUnits(maxMinted, itemId));
    const units = Math.min(quantity, countUnits(lost, itemId) + mintable);
    return units > 0 ? [{ itemId, quantity: units }] : [];
  });
  const plan = planFor(death, possible, maxMinted);
  return "ok" in plan ? EMPTY_PLAN : plan;
}

export interface Allowance {
  /** The value restored to the player in the last 24 hours. */
  used: number;
  threshold: number;
}

/** Why a restore needs a second person. Empty when it doesn't. */
export function groundsFor(plan: Plan, { used, threshold }: Allowance): Ground[] {
  const grounds: Ground[] = [];
  if (plan.minted.length > 0) grounds.push("mints");
  if (used + valueOfPlan(plan) > threshold) grounds.push("threshold");
  return grounds;
}
