import { Worker } from "node:worker_threads";
import type { Logger } from "pino";
import type { FromBackground } from "./protocol.ts";

const RESTART_AFTER_MS = 10_000;
/** It is in no hurry, so it can collect its garbage often and do with 30 MB less. */
const resourceLimits = { maxYoungGenerationSizeMb: 6 };

/** Runs the background thread, and starts it again if it fails. The world ticks on either way. */
export function startBackground(
  dataDir: string,
  log: Logger,
  onMessage: (message: FromBackground) => void,
): { stop(): Promise<void> } {
  let restart: NodeJS.Timeout | undefined;
  let thread = spawn();

  function spawn(): Worker {
    return new Worker(new URL("./background.thread.js", import.meta.url), { workerData: dataDir, resourceLimits })
      .on("message", onMessage)
      .on("error", (err) => {
        log.error({ err }, "The ledger's recount failed, and will start again");
        restart = setTimeout(() => {
          thread = spawn();
        }, RESTART_AFTER_MS);
      });
  }

  return {
    async stop() {
      await thread.terminate();
      clearTimeout(restart);
    },
  };
}
