import { constants, getPriority, setPriority } from "node:os";
import { Command, Option } from "commander";
import { secretsFromEnvironment } from "../flags/environment.ts";
import { addSharedFlags, existingDataDirOf, type SharedFlags } from "../flags/shared.ts";
import { portNumber } from "../flags/values.ts";
import { loggerOf, logLevelOption, type WorkerFlags } from "../flags/worker.ts";
import { startReader } from "../reader/index.ts";
import { stopRequested } from "../terminal/signals.ts";

export function readerCommand(): Command {
  const port = new Option("--port <port>", "the reader's port")
    .env("SEXTON_READER_PORT")
    .argParser(portNumber)
    .default(4601);
  const command = new Command("reader").description("Answer a console's questions about one world, over HTTP");
  return addSharedFlags(command.addOption(port), ["data", "host"]).addOption(logLevelOption("info")).action(serve);
}

async function serve(flags: SharedFlags & Pick<WorkerFlags, "logLevel"> & { port: number }): Promise<void> {
  const stop = stopRequested();
  const log = loggerOf(flags);
  // Where the reader shares a core with the worker, the tick goes first.
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  const { host, port, world: worldId } = flags;
  const dataDir = existingDataDirOf(flags);
  const { staffToken } = secretsFromEnvironment();
  const reader = await startReader({ dataDir, host, port, worldId, staffToken }, log);
  log.info({ url: reader.url, dataDir }, "The reader is running");
  await stop;
  await reader.stop();
}
