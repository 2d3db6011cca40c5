import { existsSync } from "node:fs";
import { join } from "node:path";
import { refuseSuperseded, untilSuperseded } from "@sexton/db/replica";
import { readWorldsFile } from "@sexton/fleet";
import { UserError } from "@sexton/protocol";
import { dataFiles } from "@sexton/sqlite";
import { tokensOf } from "@sexton/worker";
import { Command, Option } from "commander";
import { startConsole } from "../console/index.ts";
import { serveUntil } from "../console/lifetime.ts";
import { consolePortOption } from "../flags/console.ts";
import { secretsFromEnvironment } from "../flags/environment.ts";
import { addSharedFlags, existingDataDirOf, type SharedFlags } from "../flags/shared.ts";
import { httpUrl } from "../flags/values.ts";
import { DEFAULT_WORKER_PORT } from "../flags/worker.ts";
import { worldsOption } from "../flags/worlds.ts";
import { stopRequested } from "../terminal/signals.ts";
import { printWelcome } from "../terminal/welcome.ts";

export function consoleCommand(): Command {
  const workerUrl = new Option("--worker-url <url>", "where the worker's API is")
    .env("SEXTON_WORKER_URL")
    .argParser(httpUrl)
    .default(`http://127.0.0.1:${DEFAULT_WORKER_PORT}`);
  const command = new Command("console")
    .description("Run the console alone: on a worker's data folder, or over the worlds that a file lists")
    .addOption(consolePortOption())
    .addOption(workerUrl)
    .addOption(worldsOption());
  return addSharedFlags(command, ["data", "host"]).action(serve);
}

type ConsoleFlags = SharedFlags & { port: number; workerUrl: string; worlds?: string };

async function serve(flags: ConsoleFlags, command: Command): Promise<void> {
  const stop = stopRequested();
  if (flags.worlds && command.getOptionValueSource("workerUrl") === "cli") {
    throw new UserError(
      "--worker-url can't be used with --worlds (or SEXTON_WORLDS): the file has each worker's address.",
    );
  }
  const { facts, ...options } = flags.worlds ? overWorlds(flags.worlds, flags) : besideWorker(flags);
  const { dataDir } = options;
  refuseSuperseded(dataDir);
  const running = await startConsole({ ...options, host: flags.host, port: flags.port });
  printWelcome("Sexton's console is running.", { Console: running.url, ...facts, Data: dataDir }, running, dataDir);
  await serveUntil(running, Promise.race([stop, untilSuperseded(dataDir)]));
}

function besideWorker(flags: ConsoleFlags) {
  const { workerUrl } = flags;
  const dataDir = existingDataDirOf(flags);
  const [staffToken] = tokensOf("staff", { dataDir, ...secretsFromEnvironment() });
  return { dataDir, workerUrl, staffToken, facts: { Worker: workerUrl } };
}

/** No world need be up, but a mistake in the file stops the start. */
function overWorlds(worldsFile: string, { data: dataDir = join("data", "console") }: ConsoleFlags) {
  const ids = readWorldsFile(worldsFile).map(({ id }) => id);
  if (existsSync(dataFiles(dataDir).world)) {
    throw new UserError(
      `${dataDir} is a world's data folder. With --worlds, give the console a folder of its own in --data, ` +
        `and bring this one's accounts along with \`sexton staff import ${dataDir} --data FOLDER\`.`,
    );
  }
  return { dataDir, worldsFile, facts: { Worlds: `${ids.join(", ")} (from ${worldsFile})` } };
}
