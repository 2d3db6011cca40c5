// A death's lists, which no query looks into, as one blob. docs/storage.md gives the format.
import type { DestructionCause, FateKind } from "@sexton/protocol";
import { type CarriedItem, type Death, type DeathLock, type Fate, groundEntityId } from "@sexton/sim";
import { serialIn } from "../ledger/rows.ts";
import type { Names } from "../names/names.ts";
import { otherFields, RecordReader, RecordWriter } from "./parcel-bytes.ts";

export type DeathContents = Pick<Death, "carried" | "fates" | "lock" | "groundItemIds">;

const CARRIED_FIELDS = new Set(["itemId", "quantity", "name", "value"]);
const FATE_FIELDS = new Set(["itemId", "quantity", "stacked", "fate", "cause", "by", "tick"]);
const LOCK_FIELDS = new Set(["items", "keptItems", "held", "heldKept", "clearedTick", "worn"]);
const [HAS_LOCK, IS_CLEARED, HAS_WORN, HAS_OTHERS] = [1, 2, 4, 8];

const lastDescribed = new Map<string, { name: string; value: number; description: string }>();

/** An item's name and value change so rarely that, with its id, they are stored as one name. */
function descriptionOf({ itemId, name, value }: CarriedItem): string {
  const last = lastDescribed.get(itemId);
  if (last?.name === name && last.value === value) return last.description;
  const description = JSON.stringify([itemId, name, value]);
  lastDescribed.set(itemId, { name, value, description });
  return description;
}

export function packDeathContents(names: Names, death: Death): Buffer {
  const out = new RecordWriter(names);
  out.uint(death.carried.length);
  for (const item of death.carried) out.parcel(item, CARRIED_FIELDS, descriptionOf(item));
  writeFates(out, death);
  writeLock(out, death);
  writeRising(
    out,
    death.groundItemIds.map((entityId) => serialIn(entityId, "ground")),
  );
  return out.sealed(death.deathId);
}

export function unpackDeathContents(names: Names, stored: Buffer, deathId: string, tick: number): DeathContents {
  const input = new RecordReader(names, stored, deathId);
  const { carried, fates } = readItems(input, tick);
  const lock = readLock(input, tick);
  return { carried, fates, lock, groundItemIds: readRising(input).map(groundEntityId) };
}

/** Only the first two parts, for those who read deaths by the thousand. */
export function unpackCarriedAndFates(names: Names, stored: Buffer, deathId: string, tick: number) {
  return readItems(new RecordReader(names, stored, deathId), tick);
}

function readItems(input: RecordReader, deathTick: number): Pick<Death, "carried" | "fates"> {
  const carried = input.list(() => readCarried(input));
  const fates: Fate[] = [];
  for (let runs = input.uint(); runs > 0; runs--) readRun(input, deathTick, fates);
  return { carried, fates };
}

/** Bounds the memory of a world whose prices change every day. */
const MOST_PARSED = 50_000;
const parsed = new Map<string, [itemId: string, name: string, value: number]>();

function readCarried(input: RecordReader): CarriedItem {
  return input.parcelAs((description, quantity) => {
    if (parsed.size >= MOST_PARSED) parsed.clear();
    const known = parsed.get(description) ?? JSON.parse(description);
    parsed.set(description, known);
    return { itemId: known[0], quantity, name: known[1], value: known[2] };
  });
}

const endAlike = (one: Fate, other: Fate) =>
  one.fate === other.fate && one.tick === other.tick && one.by === other.by && one.cause === other.cause;

/** In runs that met the same end at the same tick. */
function writeFates(out: RecordWriter, { fates, tick }: Death): void {
  const runs: [Fate, ...Fate[]][] = [];
  for (const fate of fates) {
    const run = runs.at(-1);
    if (run && endAlike(run[0], fate)) run.push(fate);
    else runs.push([fate]);
  }
  out.uint(runs.length);
  for (const run of runs) {
    out.name(run[0].fate);
    out.name(run[0].cause);
    out.name(run[0].by);
    out.int(run[0].tick - tick);
    out.parcels(run, FATE_FIELDS);
  }
}

function readRun(input: RecordReader, deathTick: number, fates: Fate[]): void {
  const [fate, cause, by] = [input.name() as FateKind, input.optionalName(), input.optionalName()];
  const tick = deathTick + input.int();
  for (let left = input.uint(); left > 0; left--) {
    const units: Fate = input.parcelAs((itemId, quantity, stacked) => ({ itemId, quantity, stacked, fate, tick }));
    if (cause !== undefined) units.cause = cause as DestructionCause;
    if (by !== undefined) units.by = by;
    fates.push(units);
  }
}

function writeLock(out: RecordWriter, { lock, tick }: Death): void {
  if (!lock) {
    out.uint(0);
    return;
  }
  const { items, keptItems, held, heldKept, clearedTick, worn } = lock;
  const others = otherFields(lock, LOCK_FIELDS);
  out.uint(HAS_LOCK + (clearedTick === null ? 0 : IS_CLEARED) + (worn ? HAS_WORN : 0) + (others ? HAS_OTHERS : 0));
  for (const parcels of [items, keptItems, held, heldKept]) out.parcels(parcels);
  if (clearedTick !== null) out.int(clearedTick - tick);
  if (worn) out.parcelsBySlot(worn);
  if (others) out.text(others);
}

function readLock(input: RecordReader, deathTick: number): DeathLock | null {
  const flags = input.uint();
  if (!(flags & HAS_LOCK)) return null;
  const lock: DeathLock = {
    items: input.parcels(),
    keptItems: input.parcels(),
    held: input.parcels(),
    heldKept: input.parcels(),
    clearedTick: flags & IS_CLEARED ? deathTick + input.int() : null,
  };
  if (flags & HAS_WORN)
    lock.worn = Object.fromEntries(input.parcelsBySlot().map(([slot, { stacked: _stacked, ...item }]) => [slot, item]));
  return flags & HAS_OTHERS ? Object.assign(lock, JSON.parse(input.text())) : lock;
}

function writeRising(out: RecordWriter, numbers: readonly number[]): void {
  out.uint(numbers.length);
  for (const [index, number] of numbers.entries()) out.int(number - (numbers[index - 1] ?? 0));
}

function readRising(input: RecordReader): number[] {
  let previous = 0;
  return input.list(() => {
    previous += input.int();
    return previous;
  });
}
