/** Every row of a table, read a page at a time by a rising key. */
export function* inPages<Item>(readAfter: (last: Item | undefined) => Item[]): Generator<Item> {
  for (let page = readAfter(undefined); page.length > 0; page = readAfter(page.at(-1))) yield* page;
}
