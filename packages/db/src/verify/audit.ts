import {
  breachesOf,
  type ChainLink,
  checkChain,
  type Db,
  inPages,
  noRowsBeforeChain,
  readTogether,
} from "@sexton/sqlite";
import { and, getTableColumns, gt, lte, max, sql } from "drizzle-orm";
import { hashedFields } from "../audit/world-audit.ts";
import { audit } from "../schema/index.ts";
import { readMeta } from "../world/meta.ts";

const NAME = "World audit log";
const PAGE_ROWS = 2000;

export function checkAudit(db: Db) {
  const [endHash, lastId] = readTogether(
    db,
    () =>
      [
        readMeta(db).auditHash,
        db
          .select({ id: max(audit.id) })
          .from(audit)
          .get()?.id ?? 0,
      ] as const,
  );
  // Details that are no longer JSON must fail the hash, not the read.
  const details = sql`iif(json_valid(${audit.details}), ${audit.details}, '{"unreadable":true}')`.mapWith(
    audit.details,
  );
  const links = inPages<ChainLink>((last) =>
    db
      .select({ ...getTableColumns(audit), details })
      .from(audit)
      .where(and(gt(audit.id, last?.id ?? 0), lte(audit.id, lastId)))
      .orderBy(audit.id)
      .limit(PAGE_ROWS)
      .all()
      .map((row) => ({ id: row.id, hash: row.hash, fields: hashedFields(row) })),
  );
  const { rows, problems } = checkChain(NAME, links, endHash);
  return { rows, problems: [...problems, ...breachesOf(db, noRowsBeforeChain(NAME))] };
}
