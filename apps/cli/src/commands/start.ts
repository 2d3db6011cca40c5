import { dataFiles } from "@sexton/sqlite";
import { startWorker } from "@sexton/worker";
import { Command, Option } from "commander";
import { startConsole } from "../console/index.ts";
import { serveUntil } from "../console/lifetime.ts";
import { consolePortOption } from "../flags/console.ts";
import { addWorkerFlags, loggerOf, type WorkerFlags, workerPortOption, workerSettingsOf } from "../flags/worker.ts";
import { stopRequested, untilStarted } from "../terminal/signals.ts";
import { counted } from "../terminal/text.ts";
import { printWelcome } from "../terminal/welcome.ts";

interface StartFlags extends WorkerFlags {
  port: number;
  workerPort: number;
  dev?: boolean;
}

export function startCommand(): Command {
  const command = new Command("start")
    .description("Run the worker and the console together")
    .addOption(consolePortOption())
    .addOption(workerPortOption("--worker-port"))
    .addOption(new Option("--dev", "serve the console's source, with hot reload").hideHelp());
  return addWorkerFlags(command, "warn").action(start);
}

async function start(flags: StartFlags): Promise<void> {
  const stop = stopRequested();
  const settings = workerSettingsOf(flags, flags.workerPort);
  const { dataDir, host, demoPlayers } = settings;
  const worker = await untilStarted(stop, (onResumable) =>
    startWorker(settings, loggerOf(flags), (doing) => console.error(`${doing}…`), onResumable),
  );
  const done = Promise.race([stop, worker.ended]);
  // Its failure is reported by `worker.stop` below, even if it comes while the console is starting.
  done.catch(() => {});
  try {
    const { port, dev } = flags;
    const running = await startConsole({
      dataDir,
      host,
      port,
      dev,
      workerUrl: worker.url,
      staffToken: worker.tokens.staff[0],
    });
    const players = demoPlayers > 0 ? `, with ${counted(demoPlayers, "simulated player")}` : "";
    const token = settings.gameToken ? "SEXTON_GAME_TOKEN" : `"game" in ${dataFiles(dataDir).tokens}`;
    const facts = { Console: running.url, API: `${worker.url} (a game's token is ${token})`, Data: dataDir };
    printWelcome(`Sexton is running the world "${worker.worldId}"${players}.`, facts, running, dataDir);
    await serveUntil(running, done);
  } finally {
    await worker.stop();
  }
}
