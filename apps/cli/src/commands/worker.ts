import { startWorker } from "@sexton/worker";
import { Command } from "commander";
import { addWorkerFlags, loggerOf, type WorkerFlags, workerPortOption, workerSettingsOf } from "../flags/worker.ts";
import { stopRequested, untilStarted } from "../terminal/signals.ts";

export function workerCommand(): Command {
  const command = new Command("worker").description("Run the worker alone: the clock, the API and the metrics");
  return addWorkerFlags(command.addOption(workerPortOption("--port")), "info").action(
    async (flags: WorkerFlags & { port: number }) => {
      const stop = stopRequested();
      const log = loggerOf(flags);
      const worker = await untilStarted(stop, (onResumable) =>
        startWorker(workerSettingsOf(flags, flags.port), log, (doing) => log.info(doing), onResumable),
      );
      await Promise.race([worker.ended, stop.then(worker.stop)]);
    },
  );
}
