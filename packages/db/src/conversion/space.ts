import { statfsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { UserError } from "@sexton/protocol";
import type { Db } from "@sexton/sqlite";
import { STEPS } from "./steps.ts";

/** For the new file's WAL, and an empty world's own tables. */
const SPARE_BYTES = 64e6;
/** The rows of a very quiet world may pack a little worse than they did. */
const WORST_GROWTH = 1.2;

const inWords = (bytes: number) => (bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`);

/** A generous estimate of the new file: the old one's pages in use, less what the steps expect to save. */
export function bytesToConvert(source: Db): number {
  const pragma = (name: string) => Number(source.$client.pragma(name, { simple: true }));
  const used = (pragma("page_count") - pragma("freelist_count")) * pragma("page_size");
  const saved = STEPS.reduce((sum, step) => sum + (step.savedBytes?.(source) ?? 0), 0);
  return Math.max(0, used - saved) * WORST_GROWTH + SPARE_BYTES;
}

/** Refuses to begin what might fill the disk. Otherwise says, for a person, how much is needed. */
export function requireSpace(source: Db, draft: string, advice: string): string {
  const needed = Math.max(
    SPARE_BYTES,
    bytesToConvert(source) - (statSync(draft, { throwIfNoEntry: false })?.size ?? 0),
  );
  const { bavail, bsize } = statfsSync(dirname(draft));
  const need = `needs up to ${inWords(needed)} in ${dirname(draft)}, which has ${inWords(bavail * bsize)} free`;
  if (needed <= bavail * bsize) return need;
  throw new UserError(`Converting ${source.$client.name} to format 2 ${need}. Nothing was changed. ${advice}`);
}
