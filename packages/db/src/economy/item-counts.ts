// Where each item is. The running recount visits every holding anyway, so this only takes notes as it goes.
import type { ItemStack } from "@sexton/protocol";
import { type AccountKind, isHoldingKind, slotOf } from "@sexton/sim";
import { type Db, prepareDelete, prepareInsert, writeUnflushed } from "@sexton/sqlite";
import { eq } from "drizzle-orm";
import { itemCounts } from "../schema/index.ts";
import { readMeta } from "../world/meta.ts";
import { packSummary, readProgress, saveProgress, unpackSummary } from "./stored.ts";

const MOST_HOLDERS = 20;
const MOST_UNITS = 50;

/** The equipment slots count as one, as do a death's lock and what it keeps. */
export type Place = "inventory" | "equipment" | "delivery" | `container:${string}` | "lock" | "gravestone" | "ground";

export interface CountedUnit extends Pick<ItemStack, "data"> {
  instanceId: string;
  place: Place;
  /** The player, the death, the gravestone or the tile. */
  at: string;
}

export interface ItemCount {
  places: [place: Place, units: number][];
  /** The largest, first. */
  holders: [playerId: string, units: number][];
  holderCount: number;
  /** The first of those that have their own data. */
  units: CountedUnit[];
  unitCount: number;
}

export interface CountsUpdate {
  tick: number;
  timeMs: number;
  changed: { itemId: string; body: Uint8Array }[];
  gone: string[];
}

const labelOf = (itemId: string) => `the count of ${JSON.stringify(itemId)}`;
const noCount = (): ItemCount => ({ places: [], holders: [], holderCount: 0, units: [], unitCount: 0 });

function placeOf(kind: AccountKind): Place {
  if (kind === "kept") return "lock";
  return isHoldingKind(kind) && slotOf(kind) ? "equipment" : (kind as Place);
}

function keepLargest({ holders }: ItemCount): void {
  holders.sort((a, b) => b[1] - a[1]).splice(MOST_HOLDERS);
}

/** One pass over the world. Its memory follows the number of items, and not of holdings. */
export class ItemCounter {
  readonly #counts = new Map<string, ItemCount>();

  /** All of one player's accounts must be seen one after another. */
  see(kind: AccountKind, accountId: string, parcels: readonly (ItemStack & { tileKey?: string })[]): void {
    const [place, isPlayer] = [placeOf(kind), isHoldingKind(kind)];
    for (const { itemId, quantity, instanceId, data, tileKey } of parcels) {
      let count = this.#counts.get(itemId);
      if (!count) {
        count = noCount();
        this.#counts.set(itemId, count);
      }
      const here = count.places.find(([known]) => known === place);
      if (here) here[1] += quantity;
      else count.places.push([place, quantity]);
      if (instanceId !== undefined && ++count.unitCount <= MOST_UNITS)
        count.units.push({ instanceId, data, place, at: tileKey ?? accountId });
      if (!isPlayer) continue;
      const holder = count.holders.at(-1);
      if (holder?.[0] === accountId) holder[1] += quantity;
      else {
        if (count.holders.length >= 2 * MOST_HOLDERS) keepLargest(count);
        count.holders.push([accountId, quantity]);
        count.holderCount++;
      }
    }
  }

  /** What differs from the stored counts, or undefined if they stand. `tick` is that of the pass. */
  update(db: Db, tick: number): CountsUpdate | undefined {
    const rows = db.select().from(itemCounts).all();
    const stored = new Map(rows.map(({ itemId, body }) => [itemId, body]));
    const changed = [...this.#counts].flatMap(([itemId, count]) => {
      keepLargest(count);
      const body = packSummary(count, labelOf(itemId));
      return stored.get(itemId)?.equals(body) ? [] : [{ itemId, body }];
    });
    const gone = [...stored.keys()].filter((itemId) => !this.#counts.has(itemId));
    if (changed.length + gone.length === 0 && readProgress(db, "counts")) return undefined;
    return { tick, timeMs: readMeta(db).timeMs, changed, gone };
  }
}

export function saveItemCounts(db: Db, { tick, timeMs, changed, gone }: CountsUpdate): void {
  writeUnflushed(db, () => {
    const upsert = prepareInsert(db, itemCounts, { onConflict: { key: itemCounts.itemId, update: ["body"] } });
    upsert(changed.map(({ itemId, body }) => ({ itemId, body: Buffer.from(body) })));
    prepareDelete(db, itemCounts.itemId)(gone);
    saveProgress(db, { summary: "counts", position: tick, timeMs });
  });
}

export function readItemCount(db: Db, itemId: string): ItemCount {
  const row = db.select().from(itemCounts).where(eq(itemCounts.itemId, itemId)).get();
  return row ? unpackSummary(row.body, labelOf(itemId)) : noCount();
}
