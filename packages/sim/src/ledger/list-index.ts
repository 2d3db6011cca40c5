// Finding entries in a list of parcels. A long list gets an index, so that a deposit costs the same in any bank.
// The index stays outside the records, which are plain JSON. So a list's entries and slots change only through here.
import type { SlottedParcel } from "../world/records.ts";

/** A shorter list is quicker to scan. */
const INDEXED_FROM = 48;

interface Index {
  byItem: Map<string, SlottedParcel[]>;
  bySlot: (SlottedParcel | undefined)[];
  unslotted: Set<SlottedParcel>;
}

const indexes = new WeakMap<readonly SlottedParcel[], Index>();

function indexOf(list: readonly SlottedParcel[]): Index | undefined {
  const known = indexes.get(list);
  if (known || list.length < INDEXED_FROM) return known;
  const index: Index = { byItem: new Map(), bySlot: [], unslotted: new Set() };
  for (const entry of list) file(index, entry);
  indexes.set(list, index);
  return index;
}

function file({ byItem, bySlot, unslotted }: Index, entry: SlottedParcel): void {
  const ofItem = byItem.get(entry.itemId);
  if (ofItem) ofItem.push(entry);
  else byItem.set(entry.itemId, [entry]);
  if (entry.slot === undefined) unslotted.add(entry);
  else bySlot[entry.slot] = entry;
}

function vacate({ bySlot, unslotted }: Index, entry: SlottedParcel): void {
  if (entry.slot === undefined) unslotted.delete(entry);
  else if (bySlot[entry.slot] === entry) bySlot[entry.slot] = undefined;
}

/** In the list's order. */
export function entriesOf(list: readonly SlottedParcel[], itemId: string): SlottedParcel[] {
  const index = indexOf(list);
  return index ? [...(index.byItem.get(itemId) ?? [])] : list.filter((entry) => entry.itemId === itemId);
}

export function entryAt(list: readonly SlottedParcel[], slot: number): SlottedParcel | undefined {
  const index = indexOf(list);
  return index ? index.bySlot[slot] : list.find((entry) => entry.slot === slot);
}

export function unslottedIn(list: readonly SlottedParcel[]): SlottedParcel[] {
  const index = indexOf(list);
  return index ? [...index.unslotted] : list.filter((entry) => entry.slot === undefined);
}

/** The lowest `count` slots that are free. */
export function freeSlots(list: readonly SlottedParcel[], count: number): number[] {
  let bySlot = indexOf(list)?.bySlot;
  if (!bySlot) {
    bySlot = [];
    for (const entry of list) if (entry.slot !== undefined) bySlot[entry.slot] = entry;
  }
  const free: number[] = [];
  for (let slot = 0; free.length < count; slot++) if (!bySlot[slot]) free.push(slot);
  return free;
}

export function addEntry(list: SlottedParcel[], entry: SlottedParcel): void {
  list.push(entry);
  const index = indexes.get(list);
  if (index) file(index, entry);
}

export function removeEntry(list: SlottedParcel[], entry: SlottedParcel): void {
  list.splice(list.indexOf(entry), 1);
  const index = indexes.get(list);
  if (!index) return;
  const ofItem = index.byItem.get(entry.itemId) ?? [];
  if (ofItem.length > 1) ofItem.splice(ofItem.indexOf(entry), 1);
  else index.byItem.delete(entry.itemId);
  vacate(index, entry);
}

export function setSlot(list: readonly SlottedParcel[], entry: SlottedParcel, slot: number): void {
  const index = indexes.get(list);
  if (index) {
    vacate(index, entry);
    index.bySlot[slot] = entry;
  }
  entry.slot = slot;
}
