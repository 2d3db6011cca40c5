// Holds a chain against heads that were saved from it. That means something only if the chain passes `checkChain`.
import type { Db } from "./connect.ts";
import type { ChainRow } from "./heads.ts";

export interface Period {
  fromMs: number;
  toMs: number;
}

export interface StoredChain {
  end: ChainRow | undefined;
  /** Several only where both sides of a restore were imported. */
  rowsAt(row: number): ChainRow[];
  /** Whether any row was written then, both ends included. */
  grewDuring(period: Period): boolean;
}

/** The `audit` table of either file, in any format. Only rows that meet `writtenHere` are dated by this file's clock. */
export function storedChain({ $client }: Db, writtenHere = "true"): StoredChain {
  const select = (rest: string) =>
    $client.prepare<number[], ChainRow>(`select id as row, time_ms as timeMs, hash from audit ${rest}`);
  const [at, during] = [select("where id = ?"), select(`where time_ms between ? and ? and ${writtenHere} limit 1`)];
  return {
    end: select("order by id desc limit 1").get(),
    rowsAt: (row) => at.all(row),
    grewDuring: ({ fromMs, toMs }) => during.get(fromMs, toMs) !== undefined,
  };
}

/** Heads that don't hold, with none between them that does. The period is that of their rows. */
export interface Mismatch extends Period {
  heads: number;
  /** The chain parts from what was saved after this row, which a head vouches for, and by `firstRow`. */
  heldRow: number;
  firstRow: number;
  /**
   * `gone` is what a restore leaves: nothing of that period, and any rows with those numbers written later. A forger
   * can leave the same, so it is only `excused` in a period that the person who checks says was lost.
   */
  verdict: "rewritten" | "gone" | "excused";
}

export interface HeadsVerdict {
  held: number;
  /** The last row that a head vouches for, with all before it. */
  heldRow: number;
  mismatches: Mismatch[];
}

export const isWithin = ({ fromMs, toMs }: Period, timeMs: number) => fromMs <= timeMs && timeMs <= toMs;

export function checkHeads(chain: StoredChain, heads: readonly ChainRow[], lost: readonly Period[]): HeadsVerdict {
  const verdict: HeadsVerdict = { held: 0, heldRow: 0, mismatches: [] };
  let open: { mismatch: Mismatch; excuse: Period | undefined } | undefined;
  for (const { row, timeMs, hash } of heads.toSorted((a, b) => a.timeMs - b.timeMs || a.row - b.row)) {
    if (chain.rowsAt(row).some((stored) => stored.hash === hash)) {
      verdict.held++;
      verdict.heldRow = Math.max(verdict.heldRow, row);
      open = undefined;
      continue;
    }
    const excuse = lost.find((period) => isWithin(period, timeMs));
    if (!open || open.excuse !== excuse) {
      const rows = { heldRow: verdict.heldRow, firstRow: row };
      open = {
        excuse,
        mismatch: { heads: 0, fromMs: timeMs, toMs: timeMs, ...rows, verdict: excuse ? "excused" : "gone" },
      };
      verdict.mismatches.push(open.mismatch);
    }
    const { mismatch } = open;
    mismatch.heads++;
    mismatch.toMs = timeMs;
    mismatch.firstRow = Math.min(mismatch.firstRow, row);
  }
  for (const mismatch of verdict.mismatches) if (!couldBeRestore(chain, mismatch)) mismatch.verdict = "rewritten";
  return verdict;
}

function couldBeRestore(chain: StoredChain, mismatch: Mismatch): boolean {
  return !chain.grewDuring(mismatch) && chain.rowsAt(mismatch.firstRow).every(({ timeMs }) => timeMs > mismatch.toMs);
}
