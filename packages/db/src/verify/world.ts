import { isHoldingKind } from "@sexton/sim";
import { and, getTableColumns, gt, lte, max, sql } from "drizzle-orm";
import { type ChainLink, checkChain } from "../audit/chain.ts";
import { hashedFields } from "../audit/world-audit.ts";
import { type Db, readTogether } from "../connection/connect.ts";
import { inPages } from "../connection/statements.ts";
import { audit } from "../schema/index.ts";
import { readMeta } from "../world/meta.ts";
import { checkPages } from "../world/open.ts";
import type { Balance } from "./balances.ts";
import { checkFates } from "./fates.ts";
import { Recount } from "./recount.ts";

const PAGE_ROWS = 2000;

export interface WorldVerdict {
  tick: number;
  ledgerEntries: number;
  deaths: number;
  auditRows: number;
  /** Each names a record. Empty when all is well. */
  problems: string[];
}

/** Checks the file, recounts every account, proves every death's fates, and checks the audit chain. */
export function verifyWorld(db: Db, onProgress: (doing: string) => void = () => {}): WorldVerdict {
  onProgress("Checking the file");
  const damage = checkPages(db).map((finding) => `The file is damaged: ${finding}`);

  const recount = new Recount(db, "account");
  for (let left = recount.advance(); left > 0; left = recount.advance())
    onProgress(`Adding up the ledger: ${left.toLocaleString("en")} entries left`);
  onProgress("Counting what is held");
  const { tick, surpluses, unreadable } = recount.compare();

  const fates = checkFates(db, (checked) => onProgress(`Checking fates: ${checked.toLocaleString("en")} deaths done`));
  onProgress("Checking the audit chain");
  const chain = checkAudit(db);

  return {
    tick,
    ledgerEntries: readMeta(db).counters.ledgerEntry,
    deaths: fates.deaths,
    auditRows: chain.rows,
    problems: [
      ...damage,
      ...unreadable.map((playerId) => `The saved holdings of player ${JSON.stringify(playerId)} don't fit the ledger`),
      ...surpluses.map(describeSurplus),
      ...fates.problems,
      ...chain.problems,
    ],
  };
}

function describeSurplus({ kind, accountId, itemId, quantity }: Balance): string {
  const account = isHoldingKind(kind) ? `Player ${JSON.stringify(accountId)} (${kind})` : `${accountId} (${kind})`;
  return `${account} holds ${Math.abs(quantity)} ${quantity > 0 ? "more" : "fewer"} of ${JSON.stringify(itemId)} than the ledger says`;
}

function checkAudit(db: Db) {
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
  return checkChain("World audit log", links, endHash);
}
