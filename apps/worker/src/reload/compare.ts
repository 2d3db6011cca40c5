import { isDeepStrictEqual } from "node:util";
import { MAX_CHANGES_NAMED, type ManifestChanges } from "@sexton/protocol";
import { type Catalog, DEFAULT_RULES, type ItemDefinition } from "@sexton/sim";

/** Both are as stored, with their retired items. An item that comes back from retirement counts as added. */
export function compareCatalogs(before: Catalog, after: Catalog): ManifestChanges {
  const idOf = ({ id }: { id: string }) => id;
  return {
    ...compareItems(before.items, after.items),
    rules: compareRules({ ...DEFAULT_RULES, ...before.rules }, { ...DEFAULT_RULES, ...after.rules }),
    npcs: tally(before.npcs, after.npcs, idOf),
    lootTables: tally(before.lootTables ?? [], after.lootTables ?? [], idOf),
    resources: tally(before.resources, after.resources, idOf),
    areas: tally(before.areas, after.areas, idOf),
    nodes: tally(before.nodes, after.nodes, ({ nodeId }) => nodeId),
  };
}

function compareItems(before: ItemDefinition[], after: ItemDefinition[]) {
  const inUse = (items: ItemDefinition[]) => items.filter(({ retired }) => !retired);
  const { added, removed, changed } = differences(inUse(before), inUse(after), ({ id }) => id);
  const named = ({ id, name }: ItemDefinition) => ({ itemId: id, name });
  const withoutTheirNotes = (items: ItemDefinition[]) => {
    const ids = new Set(items.map(({ id }) => id));
    return items.filter(({ noteOf }) => noteOf === undefined || !ids.has(noteOf));
  };
  const changedItems = changed.filter(({ from, to }) => from.noteOf === undefined || to.noteOf === undefined);
  return {
    added: some(withoutTheirNotes(added).map(named)),
    removed: some(withoutTheirNotes(removed).map(named)),
    repriced: some(
      changedItems
        .filter(({ from, to }) => from.value !== to.value)
        .map(({ from, to }) => ({ ...named(to), from: from.value, to: to.value })),
    ),
    redefined: some(
      changedItems
        .filter(({ from, to }) => !isDeepStrictEqual({ ...from, value: to.value }, to))
        .map(({ to }) => named(to)),
    ),
  };
}

function compareRules(before: Record<string, unknown>, after: Record<string, unknown>): ManifestChanges["rules"] {
  return Object.entries(after)
    .map(([rule, to]) => ({ rule, from: before[rule], to }))
    .filter(({ from, to }) => !isDeepStrictEqual(from, to));
}

function differences<T>(before: T[], after: T[], idOf: (entry: T) => string) {
  const unmatched = new Map(before.map((entry) => [idOf(entry), entry]));
  const added: T[] = [];
  const changed: { from: T; to: T }[] = [];
  for (const to of after) {
    const from = unmatched.get(idOf(to));
    if (from === undefined) added.push(to);
    else if (!isDeepStrictEqual(from, to)) changed.push({ from, to });
    unmatched.delete(idOf(to));
  }
  return { added, removed: [...unmatched.values()], changed };
}

function tally<T>(before: T[], after: T[], idOf: (entry: T) => string) {
  const { added, removed, changed } = differences(before, after, idOf);
  return { added: added.length, removed: removed.length, changed: changed.length };
}

const some = <T>(all: T[]) => ({ count: all.length, first: all.slice(0, MAX_CHANGES_NAMED) });
