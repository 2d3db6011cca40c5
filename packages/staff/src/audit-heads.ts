// The chains of a staff file: its own, and those that `sexton staff import` brought in with the hashes that they had.
import { dirname } from "node:path";
import {
  CHAIN_START,
  type ChainRow,
  chainIdOf,
  type Db,
  type Head,
  inPages,
  isWithin,
  perConnection,
  readFolderWorldId,
  type StoredChain,
  storedChain,
  withText,
} from "@sexton/sqlite";
import { and, count, eq, gt, isNotNull } from "drizzle-orm";
import { namesWorlds } from "./audit.ts";
import { type AuditOrigin, staffAudit } from "./schema.ts";

const PAGE_ROWS = 2000;

export interface StaffChain extends StoredChain, Pick<Head, "worldId" | "chainId"> {
  imported: boolean;
}

function ownChain(db: Db): StaffChain {
  const chain = storedChain(db, namesWorlds(db) ? "origin is null" : undefined);
  const [first] = chain.rowsAt(1);
  const worldId = readFolderWorldId(dirname(db.$client.name)) ?? null;
  return { ...chain, worldId, chainId: chainIdOf(first?.hash ?? CHAIN_START), imported: false };
}

function importedRows(db: Db) {
  const { id, timeMs, worldId, origin } = staffAudit;
  return inPages<{ id: number; timeMs: number; worldId: string | null; origin: AuditOrigin | null }>((last) =>
    db
      .select({ id, timeMs, worldId, origin })
      .from(staffAudit)
      .where(and(gt(id, last?.id ?? 0), isNotNull(origin)))
      .orderBy(id)
      .limit(PAGE_ROWS)
      .all(),
  );
}

/** A row counts only if every row before it is here too, or one could be taken from the middle unseen. */
function importedChains(db: Db, own: StaffChain): StaffChain[] {
  const found = new Map<string, { worldId: string | null; rows: ChainRow[] }>();
  const chainIds = new Map<string, string>();
  for (const { timeMs, worldId, origin } of namesWorlds(db) ? importedRows(db) : []) {
    if (!origin) continue;
    const { id: row, hash, previousHash } = origin;
    // An import leaves out the rows that are here already, as when this file began as a copy of the other.
    const followsOwn = () => own.rowsAt(row - 1).some((before) => before.hash === previousHash);
    const chainId =
      previousHash === CHAIN_START
        ? chainIdOf(hash)
        : (chainIds.get(previousHash) ?? (followsOwn() ? own.chainId : undefined));
    if (chainId === undefined) continue;
    chainIds.set(hash, chainId);
    if (!found.has(chainId)) found.set(chainId, { worldId, rows: [] });
    found.get(chainId)?.rows.push({ row, timeMs, hash });
  }
  return [...found].map(([chainId, { worldId, rows }]) => ({ ...chainOf(rows), worldId, chainId, imported: true }));
}

function chainOf(rows: ChainRow[]): StoredChain {
  const byNumber = new Map<number, ChainRow[]>();
  for (const one of rows) byNumber.set(one.row, [...(byNumber.get(one.row) ?? []), one]);
  return {
    end: rows.at(-1),
    rowsAt: (row) => byNumber.get(row) ?? [],
    grewDuring: (period) => rows.some(({ timeMs }) => isWithin(period, timeMs)),
  };
}

/** The file's own comes first. The file may be of an older format. */
export function readStaffChains(db: Db): StaffChain[] {
  const own = ownChain(db);
  return [own, ...importedChains(db, own)];
}

/** Those of which the file has imported rows, whether or not they still make a chain. */
export function readImportedWorlds(db: Db): (string | null)[] {
  if (!namesWorlds(db)) return [];
  const rows = db.selectDistinct({ worldId: staffAudit.worldId }).from(staffAudit).where(isNotNull(staffAudit.origin));
  return rows.all().map(({ worldId }) => worldId);
}

export const headsOf = (chains: StaffChain[]) =>
  chains.flatMap(({ end, worldId, chainId, imported }) =>
    end ? { ...withText({ kind: "staff", worldId, chainId, ...end }), imported } : [],
  );

const lastImported = perConnection(() => ({ imports: 0, heads: headsOf([]) }));

/** For a running console, which reads the imported rows again only after another import. */
export function readStaffHeads(db: Db) {
  const [own, last] = [ownChain(db), lastImported(db)];
  const imports = db.select({ n: count() }).from(staffAudit).where(eq(staffAudit.action, "records.import")).get()?.n;
  if (imports !== last.imports) Object.assign(last, { imports, heads: headsOf(importedChains(db, own)) });
  return [...headsOf([own]), ...last.heads];
}
