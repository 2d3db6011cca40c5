import { closingAfter, type Db, explainingProblems, migrationsPending, openWorldReader, UserError } from "@sexton/db";

/** Opens a world read-only for the length of `read`, with storage's errors put in words. */
export function readingWorld<T>(dataDir: string, read: (db: Db) => T): T {
  return closingAfter(openWorldReader(dataDir), (db) =>
    explainingProblems(db.$client.name, () => {
      if (migrationsPending(db, "world") > 0) {
        throw new UserError(
          `${dataDir} is in an older release's format. Start the worker on it once, which upgrades it.`,
        );
      }
      return read(db);
    }),
  );
}
