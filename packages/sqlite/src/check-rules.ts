// What verify's checks have in common.

import { UserError } from "@sexton/protocol";
import { type Db, sqliteCode } from "./connect.ts";
import { UnreadableLog } from "./packing.ts";
import { DamagedBlock } from "./varints.ts";

/**
 * A query that gives one sentence for each record that breaks a rule. A single statement sees a single state of the
 * file, so a running worker can't make it raise a false alarm.
 */
export type Rule = string;

export function breachesOf(db: Db, rule: Rule): string[] {
  return db.$client.prepare<[], string>(rule).pluck().all();
}

export function checkRules(db: Db, subject: string, rules: readonly Rule[]): string[] {
  return rules.flatMap((rule) => despiteDamage(subject, () => breachesOf(db, rule)));
}

/** A record that can't be read ends one check, as a problem of its own, and the others go on. */
export function despiteDamage(subject: string, check: () => string[]): string[] {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof Error && isDamage(error))) throw error;
    return [`Damage kept ${subject} from being checked in full: ${error.message}`];
  }
}

function isDamage(error: Error): boolean {
  // A TypeError is what JSON of the wrong shape causes, and SQLITE_ERROR is what malformed JSON does.
  const kinds = [SyntaxError, TypeError, UnreadableLog, DamagedBlock, UserError];
  return kinds.some((kind) => error instanceof kind) || /^SQLITE_(CORRUPT|ERROR)/.test(sqliteCode(error) ?? "");
}

/** Restoring a backup moves a counter further than this, so a shorter gap is a loss. */
const LEAST_JUMP = 1000;

interface Sequence {
  /** What comes before a number in a record's name, such as `death_`. */
  prefix: string;
  /** A query for the numbers that exist, as `n`. */
  numbers: string;
  /** Expressions for the number before the first and for the last one issued. NULL leaves that end open. */
  after?: string;
  through?: string;
  /** Whether restoring a backup makes the numbers jump. */
  jumps?: boolean;
}

/** The rule that numbers which were issued one by one are all still there. */
export function noGaps({ prefix, numbers, after = "0", through = "null", jumps = false }: Sequence): Rule {
  return `
    with gaps(first, last) as (
      select lag(n, 1, ${after}) over (order by n) + 1, n - 1 from (${numbers})
      union all select coalesce(max(n), ${after}) + 1, ${through} from (${numbers})
    )
    select iif(first = last, format('${prefix}%d is missing', first), format('${prefix}%d to %d are missing', first, last))
    from gaps where last >= first ${jumps ? `and last - first + 1 < ${LEAST_JUMP}` : ""}`;
}
