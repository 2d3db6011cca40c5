// The one order of each kind of record. Wherever order shows in the output, it comes from here.
import type { Death, Gravestone, GroundStack, Player, ResourceNode } from "./records.ts";

/** Shorter first, so that `death_9` precedes `death_10`. */
export function compareIds(a: string, b: string): number {
  return a.length - b.length || (a < b ? -1 : Number(a > b));
}

export const playerOrder = (a: Player, b: Player) => compareIds(a.playerId, b.playerId);
export const deathOrder = (a: Death, b: Death) => compareIds(a.deathId, b.deathId);
export const gravestoneOrder = (a: Gravestone, b: Gravestone) => compareIds(a.gravestoneId, b.gravestoneId);
export const stackOrder = (a: GroundStack, b: GroundStack) => a.serial - b.serial;
export const nodeOrder = (a: ResourceNode, b: ResourceNode) => compareIds(a.nodeId, b.nodeId);

/** `Map.groupBy`, which Node 20 lacks. Keys and values keep their order. */
export function groupBy<Value, Key>(values: Iterable<Value>, keyOf: (value: Value) => Key): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) {
    const key = keyOf(value);
    const group = groups.get(key);
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return groups;
}
