import { type Db, perConnection } from "@sexton/sqlite";

const connection = perConnection((db) => ({
  find: db.$client.prepare("select 1 from sqlite_master where name = 'hops'"),
  found: false,
}));

/** A reader can meet the file of an earlier release before a worker has migrated it. Nobody has hopped in that. */
export function keepsHops(db: Db): boolean {
  const known = connection(db);
  known.found ||= known.find.get() !== undefined;
  return known.found;
}
