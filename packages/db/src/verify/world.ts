import { crossesWorlds } from "@sexton/sim";
import { checkRules, checkStructure, type Db, despiteDamage, findMissingParts, readTogether } from "@sexton/sqlite";
import { readEntries } from "../ledger/read.ts";
import * as tables from "../schema/index.ts";
import { readMeta } from "../world/meta.ts";
import { checkAudit } from "./audit.ts";
import type { Balance } from "./balances.ts";
import { checkFates } from "./fates.ts";
import { checkGround } from "./ground.ts";
import { describeAccount, HeldUnits } from "./held-units.ts";
import { checkHops } from "./hops.ts";
import { checkLedgerBlocks } from "./ledger-blocks.ts";
import { checkLedgerEntries } from "./ledger-entries.ts";
import { checkLog } from "./log.ts";
import { checkNameSearch } from "./name-search.ts";
import { NUMBERING_RULES } from "./numbering-rules.ts";
import { checkPositions } from "./positions.ts";
import { RECORD_RULES } from "./record-rules.ts";
import { Recount } from "./recount.ts";

export interface WorldVerdict {
  tick: number;
  ledgerEntries: number;
  deaths: number;
  auditRows: number;
  /** Each names a record. Empty when all is well. */
  problems: string[];
}

type Progress = (doing: string) => void;

/**
 * Runs every check that docs/verify.md lists for the world's file. If `db` is a converted copy, the format 1
 * `original` has its own tables, pages and indexes checked as well.
 */
export function verifyWorld(db: Db, onProgress: Progress = () => {}, original?: Db): WorldVerdict {
  const { tick, counters } = readMeta(db);
  const checked = { tick, ledgerEntries: counters.ledgerEntry, deaths: 0, auditRows: 0 };
  const files = original ? [original, db] : [db];
  const checks: Record<string, (subject: string) => string[]> = {
    "the tables": () => files.flatMap((file) => readTogether(file, () => findMissingParts(file, "world"))),
    "the file": () => files.flatMap((file) => checkStructure(file, "world", tables)),
    "the name search": () => checkNameSearch(db),
    "the ledger's blocks": () => checkLedgerBlocks(db, onProgress),
    "the ledger's entries": () => checkLedgerEntries(db, onProgress),
    "the numbering": (subject) => checkRules(db, subject, NUMBERING_RULES),
    "the records": (subject) => checkRules(db, subject, RECORD_RULES),
    "the ground": () => checkGround(db),
    "the positions": () => checkPositions(db),
    "the hops": () => checkHops(db),
    "what is held": () => recount(db, onProgress),
    "the fates": () => {
      const fates = checkFates(db, (done) => onProgress(`Checking fates: ${done.toLocaleString("en")} deaths done`));
      checked.deaths = fates.deaths;
      return fates.problems;
    },
    "the log": () => checkLog(db),
    "the audit chain": () => {
      const chain = checkAudit(db);
      checked.auditRows = chain.rows;
      return chain.problems;
    },
  };
  const problems = Object.entries(checks).flatMap(([subject, check]) => {
    onProgress(`Checking ${subject}`);
    return despiteDamage(subject, () => check(subject));
  });
  return { ...checked, problems: [...new Set(problems)] };
}

/** Whether a unit ever came from another world while this one had it. */
function arrivedTwice(db: Db, instanceId: string): boolean {
  let here = 0;
  for (const entry of readEntries(db, { instanceId })) {
    if (entry.instanceId !== instanceId) continue;
    if (entry.toKind === "sink") here -= entry.quantity;
    if (entry.fromKind !== "source") continue;
    here += entry.quantity;
    if (here > 1 && crossesWorlds(entry)) return true;
  }
  return false;
}

function recount(db: Db, onProgress: Progress): string[] {
  const recount = new Recount(db, "account");
  for (let left = recount.advance(); left > 0; left = recount.advance())
    onProgress(`Adding up the ledger: ${left.toLocaleString("en")} entries left`);
  onProgress("Counting what is held");
  const units = new HeldUnits((instanceId) => arrivedTwice(db, instanceId));
  const { surpluses, unreadable } = recount.compare(units);
  return [
    ...unreadable.map((playerId) => `The saved holdings of player ${JSON.stringify(playerId)} don't fit the ledger`),
    ...surpluses.map(describeSurplus),
    ...units.problems,
  ];
}

function describeSurplus({ kind, accountId, itemId, instanceId, quantity }: Balance): string {
  const item = JSON.stringify(itemId) + (instanceId === undefined ? "" : ` (${instanceId})`);
  return `${describeAccount(kind, accountId)} holds ${Math.abs(quantity)} ${quantity > 0 ? "more" : "fewer"} of ${item} than the ledger says`;
}
