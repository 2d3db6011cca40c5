import type { CatalogIndex, ItemDefinition } from "../catalog/catalog.ts";

const wordsOf = (text: string) => text.toLowerCase().replaceAll("_", " ").trim();

/** The items whose name or id holds every word of `query`: closest first, then dearest, with bank notes last. */
export function searchItems({ items }: Pick<CatalogIndex, "items">, query: string, most: number): ItemDefinition[] {
  const phrase = wordsOf(query);
  const words = phrase.split(/\s+/);
  const matches: { item: ItemDefinition; rank: number }[] = [];
  for (const item of items.values()) {
    const labels = [wordsOf(item.name), wordsOf(item.id)];
    const joined = labels.map((label) => label.replaceAll(" ", ""));
    if (!words.every((word) => joined.some((label) => label.includes(word)))) continue;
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
