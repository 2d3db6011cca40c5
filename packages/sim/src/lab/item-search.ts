import { foldName } from "@sexton/protocol";
import type { CatalogIndex, ItemDefinition } from "../catalog/catalog.ts";

const wordsOf = (text: string) => foldName(text).replaceAll("_", " ").trim();

function labelled(item: ItemDefinition) {
  const labels = [wordsOf(item.name), wordsOf(item.id)];
  return { item, labels, joined: labels.map((label) => label.replaceAll(" ", "")).join(" ") };
}

/** Making the labels is most of a search's work, and a catalog never changes. */
const labelsByCatalog = new WeakMap<CatalogIndex["items"], ReturnType<typeof labelled>[]>();

/** The items whose name or id holds every word of `query`: closest first, then dearest, with bank notes last. */
export function searchItems({ items }: Pick<CatalogIndex, "items">, query: string, most: number): ItemDefinition[] {
  const phrase = wordsOf(query);
  const words = phrase.split(/\s+/);
  const matches: { item: ItemDefinition; rank: number }[] = [];
  const candidates = labelsByCatalog.get(items) ?? [...items.values()].map(labelled);
  labelsByCatalog.set(items, candidates);
  for (const { item, labels, joined } of candidates) {
    if (!words.every((word) => joined.includes(word))) continue;
    const ranks = [
      labels.includes(phrase),
      item.noteOf === undefined && labels.some((label) => label.startsWith(phrase)),
      item.noteOf === undefined,
      true,
    ];
    matches.push({ item, rank: ranks.indexOf(true) });
  }
  matches.sort((a, b) => a.rank - b.rank || b.item.value - a.item.value);
  return matches.slice(0, most).map(({ item }) => item);
}
