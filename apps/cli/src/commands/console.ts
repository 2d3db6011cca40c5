import { tokensOf } from "@sexton/worker";
import { Command, Option } from "commander";
import { startConsole } from "../console/index.ts";
import { serveUntil } from "../console/lifetime.ts";
import { consolePortOption } from "../flags/console.ts";
import { secretsFromEnvironment } from "../flags/environment.ts";
import { addSharedFlags, existingDataDirOf, type SharedFlags } from "../flags/shared.ts";
import { httpUrl } from "../flags/values.ts";
import { DEFAULT_WORKER_PORT } from "../flags/worker.ts";
import { stopRequested } from "../terminal/signals.ts";
import { printWelcome } from "../terminal/welcome.ts";

export function consoleCommand(): Command {
  const workerUrl = new Option("--worker-url <url>", "where the worker's API is")
    .env("SEXTON_WORKER_URL")
    .argParser(httpUrl)
    .default(`http://127.0.0.1:${DEFAULT_WORKER_PORT}`);
  const command = new Command("console").description("Run the console alone, on the worker's data folder");
  return addSharedFlags(command.addOption(consolePortOption()).addOption(workerUrl), ["data", "host"]).action(serve);
}

async function serve(flags: SharedFlags & { port: number; workerUrl: string }): Promise<void> {
  const stop = stopRequested();
  const { host, port, workerUrl } = flags;
  const dataDir = existingDataDirOf(flags);
  const [staffToken] = tokensOf("staff", { dataDir, ...secretsFromEnvironment() });
  const running = await startConsole({ dataDir, host, port, workerUrl, staffToken });
  printWelcome(
    "Sexton's console is running.",
    { Console: running.url, Worker: workerUrl, Data: dataDir },
    running,
    dataDir,
  );
  await serveUntil(running, stop);
}
