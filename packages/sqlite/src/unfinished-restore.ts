import { existsSync } from "node:fs";
import { UserError } from "@sexton/protocol";
import { dataFiles } from "./files.ts";

export function hasUnfinishedRestore(dataDir: string): boolean {
  const { world, worldDraft, restoreMark, writerLock } = dataFiles(dataDir);
  // The first release left no mark, only its draft. A worker makes a draft too, but takes the lock first.
  const begun = existsSync(restoreMark) || (existsSync(worldDraft) && !existsSync(writerLock));
  return begun && !existsSync(world);
}

/** Call it before opening or making anything in a data folder, which would otherwise pass for a new one. */
export function refuseUnfinishedRestore(dataDir: string): void {
  if (!hasUnfinishedRestore(dataDir)) return;
  throw new UserError(
    `A restore into ${dataDir} was cut short, was refused, or is still running. Finish it with \`sexton backup restore FILE --data ${dataDir}\`, or with \`sexton replica restore\`.`,
  );
}
