import type { Db } from "./connect.ts";

/** Prepares something once for each connection, on first use. */
export function perConnection<T>(prepare: (db: Db) => T): (db: Db) => T {
  const prepared = new WeakMap<Db, T>();
  return (db) => {
    const known = prepared.get(db) ?? prepare(db);
    prepared.set(db, known);
    return known;
  };
}

/** Every row of a table, read a page at a time by a rising key. */
export function* inPages<Item>(readAfter: (last: Item | undefined) => Item[]): Generator<Item> {
  for (let page = readAfter(undefined); page.length > 0; page = readAfter(page.at(-1))) yield* page;
}
