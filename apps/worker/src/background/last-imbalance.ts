// The first recount of a run can take many minutes. An imbalance is kept in a file, so that it stands until then.
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { LedgerCheck } from "@sexton/protocol";
import type { Logger } from "pino";
import { z } from "zod";

const storedCheck = z.object({
  atMs: z.number(),
  tick: z.number(),
  imbalance: z.number(),
  surpluses: z.array(z.object({ itemId: z.string(), quantity: z.number() })),
}) satisfies z.ZodType<LedgerCheck>;

const fileIn = (dataDir: string) => join(dataDir, "imbalance.json");

/** The recount that found the imbalance with which the last run ended, if it ended with one. */
export function recallImbalance(dataDir: string, log: Logger): LedgerCheck | null {
  const file = fileIn(dataDir);
  try {
    return existsSync(file) ? storedCheck.parse(JSON.parse(readFileSync(file, "utf8"))) : null;
  } catch (err) {
    log.warn({ err, file }, "The last imbalance can't be read. The next recount will replace it");
    return null;
  }
}

/** Keeps a recount that found an imbalance, and forgets it at one that found none. */
export function rememberImbalance(dataDir: string, check: LedgerCheck, log: Logger): void {
  const file = fileIn(dataDir);
  try {
    if (check.imbalance === 0) {
      rmSync(file, { force: true });
    } else {
      writeFileSync(`${file}.new`, JSON.stringify(check));
      renameSync(`${file}.new`, file);
    }
  } catch (err) {
    log.warn({ err, file }, "The recount's result can't be kept for the next start");
  }
}
