// A folder is superseded once another has carried on from its replica. Both would hand out the same items, so it is
// marked, and nothing serves from it again. It can still be read and backed up.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "@sexton/protocol";
import { dataFiles, explainingProblems, flushFolder } from "@sexton/sqlite";

const LOOK_EVERY_MS = 250;

export function markSuperseded(dataDir: string, how: string): void {
  explainingProblems(dataDir, () => {
    writeFileSync(dataFiles(dataDir).supersededMark, `${how}\n`, { flush: true });
    flushFolder(dataDir);
  });
}

export function supersededError(dataDir: string, how: string): UserError {
  return new UserError(
    `${dataDir} has been superseded, and must not run again. ${how} If this machine is to carry on, move the folder aside and use \`sexton replica restore\`.`,
  );
}

export function whySuperseded(dataDir: string): UserError | undefined {
  const { supersededMark } = dataFiles(dataDir);
  if (!existsSync(supersededMark)) return undefined;
  const how = explainingProblems(supersededMark, () => readFileSync(supersededMark, "utf8"));
  return supersededError(dataDir, how.trim());
}

export function refuseSuperseded(dataDir: string): void {
  const error = whySuperseded(dataDir);
  if (error) throw error;
}

/** Rejects once the folder is superseded, or `signal` aborts. It keeps no process alive. */
export async function untilSuperseded(dataDir: string, signal?: AbortSignal): Promise<never> {
  for (;;) {
    refuseSuperseded(dataDir);
    await sleep(LOOK_EVERY_MS, undefined, { ref: false, signal });
  }
}
