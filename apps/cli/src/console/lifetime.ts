import { UserError } from "@sexton/protocol";
import type { RunningConsole } from "./index.ts";

/** Serves until `stop` settles, then stops the console. A console that ends by itself is an error. */
export async function serveUntil(running: RunningConsole, stop: Promise<unknown>): Promise<void> {
  try {
    const exitCode = await Promise.race([running.exited, stop.then(() => undefined)]);
    if (exitCode) throw new UserError(`The console stopped by itself, with exit code ${exitCode}.`);
  } finally {
    await running.stop();
  }
}
