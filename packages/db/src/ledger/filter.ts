// What a search asks for, as keys for the index and a test for each row.
import { parseTileKey } from "@sexton/protocol";
import type { Names } from "../names/names.ts";
import { type KeyKind, type KeyRange, keyOfText, keyOfTick, keyOfTile, keyOfTime } from "./keys.ts";
import { FLAGS, type Row, serialIn } from "./rows.ts";

/** An entry must meet all that is given. */
export interface EntryFilter {
  /** Ids from `from`, up to but not including `before`. A transaction's entries follow its id without a gap. */
  from?: number;
  before?: number;
  /** Either side is one of this player's own accounts. */
  playerId?: string;
  itemIds?: readonly string[];
  deathId?: string;
  /** The unit itself, and the minting of each copy of it. */
  instanceId?: string;
  /** Either side is this ground stack. */
  entityId?: string;
  tileKey?: string;
  reason?: string;
  /** Both ends are included, as are those of the ticks. The times of entries need not rise with their ids. */
  fromMs?: number;
  toMs?: number;
  fromTick?: number;
  toTick?: number;
}

export interface Condition {
  kind: KeyKind;
  /** Empty if nothing stored can meet it. */
  ranges: KeyRange[];
  test(row: Row): boolean;
}

const only = (...keys: (number | undefined)[]): KeyRange[] =>
  keys.filter((key) => key !== undefined).map((key) => ({ low: key, high: key }));

function onEitherSide(kind: "player" | "ground", number: number | undefined): Condition {
  return {
    kind,
    ranges: only(number),
    test: (row) => (row.from === number && row.shape.from === kind) || (row.to === number && row.shape.to === kind),
  };
}

function ofItems(itemIds: readonly string[], names: Names): Condition {
  const items = new Set(itemIds.map((itemId) => names.find(itemId)));
  return { kind: "item", ranges: only(...items), test: (row) => items.has(row.item) };
}

function ofDeath(deathId: string): Condition {
  const death = serialIn(deathId, "death");
  return { kind: "death", ranges: only(death || undefined), test: (row) => row.death === death };
}

function ofInstance(id: string): Condition {
  return {
    kind: "instance",
    ranges: only(id === "" ? undefined : keyOfText(id)),
    test: (row) => row.instanceId === id || row.rare?.copyOf === id,
  };
}

function onTile(tileKey: string): Condition {
  const tile = parseTileKey(tileKey);
  return {
    kind: "tile",
    ranges: only(tile && keyOfTile(tile.x, tile.z)),
    test: ({ x, z, shape }) =>
      x === tile?.x && z === tile.z && (shape.flags & FLAGS.tile) !== 0 && shape.layer === (tile.layer ?? null),
  };
}

function withReason(reason: string): Condition {
  return { kind: "reason", ranges: only(keyOfText(reason)), test: (row) => row.shape.reason === reason };
}

function within(field: "timeMs" | "tick", low = -Number.MAX_SAFE_INTEGER, high = Number.MAX_SAFE_INTEGER): Condition {
  const keyOf = field === "tick" ? keyOfTick : keyOfTime;
  return {
    kind: field === "tick" ? "ticks" : "minute",
    ranges: low > high ? [] : [{ low: Math.max(0, keyOf(low)), high: keyOf(Math.min(high, Number.MAX_SAFE_INTEGER)) }],
    test: (row) => row[field] >= low && row[field] <= high,
  };
}

/** Those that rule out most come first. */
export function conditionsOf(filter: EntryFilter, names: Names): Condition[] {
  const { deathId, instanceId, entityId, playerId, tileKey, itemIds, reason, fromMs, toMs, fromTick, toTick } = filter;
  return [
    deathId !== undefined && ofDeath(deathId),
    instanceId !== undefined && ofInstance(instanceId),
    entityId !== undefined && onEitherSide("ground", serialIn(entityId, "ground") || undefined),
    playerId !== undefined && onEitherSide("player", names.find(playerId)),
    tileKey !== undefined && onTile(tileKey),
    itemIds !== undefined && ofItems(itemIds, names),
    reason !== undefined && withReason(reason),
    (fromMs ?? toMs) !== undefined && within("timeMs", fromMs, toMs),
    (fromTick ?? toTick) !== undefined && within("tick", fromTick, toTick),
  ].filter((condition) => condition !== false);
}
