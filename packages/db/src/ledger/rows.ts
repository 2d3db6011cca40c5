// A ledger entry with numbers in place of its ids, which is how blocks are packed, searched and cached.
import { parseTileKey, type Spot, tileKeyOf } from "@sexton/protocol";
import { type AccountKind, isHoldingKind, type LedgerEntry } from "@sexton/sim";
import type { Names } from "../names/names.ts";

/** What the number of an account counts. Sources and sinks have none. */
export type Numbering = "player" | "death" | "gravestone" | "ground";

export const FLAGS = {
  stacked: 1,
  transaction: 2,
  death: 4,
  tile: 8,
  fromSlot: 16,
  toSlot: 32,
  instanceId: 64,
  data: 128,
  rare: 256,
} as const;

/** What many entries have in common, and a block holds once. An id is null where each entry has its number. */
type ShapeFields = [
  flags: number,
  fromKind: AccountKind,
  fromId: string | null,
  toKind: AccountKind,
  toId: string | null,
  reason: string,
  layer: string | null,
];

export function parseShape(json: string) {
  const [flags, fromKind, fromId, toKind, toId, reason, layer]: ShapeFields = JSON.parse(json);
  const from = fromId === null ? numberingOf(fromKind) : undefined;
  const to = toId === null ? numberingOf(toKind) : undefined;
  return { json, flags, fromKind, fromId, toKind, toId, reason, layer, from, to };
}

export type Shape = ReturnType<typeof parseShape>;

/** Stored as JSON, so that one can be added without a new format. */
export type RareFields = Pick<LedgerEntry, "copyOf" | "undoes">;

const rareFieldsOf = ({ copyOf, undoes }: LedgerEntry): RareFields | undefined =>
  copyOf === undefined ? (undoes === undefined ? undefined : { undoes }) : { copyOf };

/** A field that the shape doesn't call for is 0, or empty. */
export interface Row {
  id: number;
  tick: number;
  timeMs: number;
  shape: Shape;
  item: number;
  quantity: number;
  from: number;
  to: number;
  transaction: number;
  death: number;
  x: number;
  z: number;
  fromSlot: number;
  toSlot: number;
  instanceId: string;
  /** As JSON. */
  data: string;
  rare: RareFields | undefined;
}

export const isPermanent = ({ shape }: Row): boolean => (shape.flags & (FLAGS.death | FLAGS.instanceId)) !== 0;

function numberingOf(kind: AccountKind): Numbering | undefined {
  if (kind === "ground" || kind === "gravestone") return kind;
  if (kind === "lock" || kind === "kept") return "death";
  return isHoldingKind(kind) ? "player" : undefined;
}

const [UNDERSCORE, ZERO] = ["_".charCodeAt(0), "0".charCodeAt(0)];

/** The 12 of `death_12`. 0 for any text that the world would not have issued. A burst is too many for a pattern. */
export function serialIn(id: string, numbering: Exclude<Numbering, "player">): number {
  const start = numbering.length + 1;
  if (!id.startsWith(numbering) || id.charCodeAt(start - 1) !== UNDERSCORE || id.charCodeAt(start) === ZERO) return 0;
  let serial = 0;
  for (let at = start; at < id.length; at++) {
    const digit = id.charCodeAt(at) - ZERO;
    if (digit < 0 || digit > 9) return 0;
    serial = serial * 10 + digit;
  }
  return Number.isSafeInteger(serial) ? serial : 0;
}

function accountNumber(kind: AccountKind, id: string, names: Names): number {
  const numbering = numberingOf(kind);
  if (!numbering) return 0;
  return numbering === "player" ? names.intern(id) : serialIn(id, numbering);
}

function flagsOf(entry: LedgerEntry): number {
  return (
    (entry.stacked ? FLAGS.stacked : 0) |
    (entry.transaction === undefined ? 0 : FLAGS.transaction) |
    (entry.deathId === null ? 0 : FLAGS.death) |
    (entry.tileKey === null ? 0 : FLAGS.tile) |
    (entry.fromSlot === undefined ? 0 : FLAGS.fromSlot) |
    (entry.toSlot === undefined ? 0 : FLAGS.toSlot) |
    (entry.instanceId === undefined ? 0 : FLAGS.instanceId) |
    (entry.data === undefined ? 0 : FLAGS.data) |
    (rareFieldsOf(entry) ? FLAGS.rare : 0)
  );
}

/** Writing each entry's shape as JSON to look it up would take longer than all the rest of its packing. */
class Shapes {
  readonly #byReason = new Map<string, Shape[]>();

  of(entry: LedgerEntry, fromId: string | null, toId: string | null, layer: string | null): Shape {
    const { fromKind, toKind, reason } = entry;
    const flags = flagsOf(entry);
    const known = this.#byReason.get(reason) ?? [];
    // Newest first and only so many, since one reason can have a shape for each of thousands of layers.
    for (let at = known.length - 1; at >= 0 && at >= known.length - 64; at--) {
      const shape = known[at];
      if (shape?.flags !== flags || shape.fromKind !== fromKind || shape.toKind !== toKind) continue;
      if (shape.fromId === fromId && shape.toId === toId && shape.layer === layer) return shape;
    }
    const fields: ShapeFields = [flags, fromKind, fromId, toKind, toId, reason, layer];
    const shape = parseShape(JSON.stringify(fields));
    known.push(shape);
    this.#byReason.set(reason, known);
    return shape;
  }
}

/** Throws a RangeError for a death or a tile that the world could not have named. */
export function toRows(entries: readonly LedgerEntry[], names: Names): Row[] {
  const shapes = new Shapes();
  let last: { tileKey: string; tile: Spot | undefined } | undefined;
  return entries.map((entry) => {
    const { id, deathId, tileKey } = entry;
    const from = accountNumber(entry.fromKind, entry.fromId, names);
    const to = accountNumber(entry.toKind, entry.toId, names);
    const death = deathId === null ? 0 : serialIn(deathId, "death");
    if (tileKey !== null && tileKey !== last?.tileKey) last = { tileKey, tile: parseTileKey(tileKey) };
    const tile = tileKey === null ? undefined : last?.tile;
    if (deathId !== null && death === 0) throw new RangeError(`${JSON.stringify(deathId)} is no death's id`);
    if (tileKey !== null && !tile) throw new RangeError(`${JSON.stringify(tileKey)} is no tile's key`);
    return {
      id,
      tick: entry.tick,
      timeMs: entry.timeMs,
      shape: shapes.of(entry, from === 0 ? entry.fromId : null, to === 0 ? entry.toId : null, tile?.layer ?? null),
      item: names.intern(entry.itemId),
      quantity: entry.quantity,
      from,
      to,
      transaction: entry.transaction ?? 0,
      death,
      x: tile?.x ?? 0,
      z: tile?.z ?? 0,
      fromSlot: entry.fromSlot ?? 0,
      toSlot: entry.toSlot ?? 0,
      instanceId: entry.instanceId ?? "",
      data: entry.data === undefined ? "" : JSON.stringify(entry.data),
      rare: rareFieldsOf(entry),
    };
  });
}

function accountId(numbering: Numbering | undefined, number: number, names: Names): string {
  return numbering === "player" ? names.nameOf(number) : `${numbering}_${number}`;
}

export function toEntry(row: Row, names: Names): LedgerEntry {
  const { shape } = row;
  const { flags } = shape;
  const entry: LedgerEntry = {
    id: row.id,
    tick: row.tick,
    timeMs: row.timeMs,
    itemId: names.nameOf(row.item),
    quantity: row.quantity,
    stacked: (flags & FLAGS.stacked) !== 0,
    fromKind: shape.fromKind,
    fromId: shape.fromId ?? accountId(shape.from, row.from, names),
    toKind: shape.toKind,
    toId: shape.toId ?? accountId(shape.to, row.to, names),
    reason: shape.reason,
    deathId: flags & FLAGS.death ? `death_${row.death}` : null,
    tileKey: flags & FLAGS.tile ? tileKeyOf({ x: row.x, z: row.z, layer: shape.layer ?? undefined }) : null,
  };
  if (flags & FLAGS.transaction) entry.transaction = row.transaction;
  if (flags & FLAGS.fromSlot) entry.fromSlot = row.fromSlot;
  if (flags & FLAGS.toSlot) entry.toSlot = row.toSlot;
  if (flags & FLAGS.instanceId) entry.instanceId = row.instanceId;
  if (flags & FLAGS.data) entry.data = JSON.parse(row.data);
  if (row.rare) Object.assign(entry, row.rare);
  return entry;
}
