import { type Db, type Erasure, Erasures, perConnection } from "@sexton/sqlite";
import { gt, sql } from "drizzle-orm";
import { erasures } from "./personal/schema.ts";

const cache = perConnection((db) => ({
  known: new Erasures(),
  after: db
    .select()
    .from(erasures)
    .where(gt(erasures.id, sql.placeholder("id")))
    .orderBy(erasures.id)
    .prepare(),
}));

/** The staff file holds no events. */
export const asErasure = (row: typeof erasures.$inferSelect): Erasure => ({ ...row, eventSeq: 0 });

/** Those of every world, as far as `applyErasures` has been told of them. What is read from this file is masked by them. */
export function knownErasures(db: Db): Erasures {
  const { known, after } = cache(db);
  return known.add(after.all({ id: known.last?.id ?? 0 }).map(asErasure));
}
