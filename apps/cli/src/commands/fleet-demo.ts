import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { dataFiles } from "@sexton/sqlite";
import { Command } from "commander";
import { startConsole } from "../console/index.ts";
import { serveUntil } from "../console/lifetime.ts";
import { startTravellers } from "../demo-fleet/travellers.ts";
import { MAX_PLAYERS_EACH, startWorlds, stopWorlds, WORLD_IDS } from "../demo-fleet/worlds.ts";
import { consolePortOption } from "../flags/console.ts";
import { secretsFromEnvironment } from "../flags/environment.ts";
import { manifestsDirOf } from "../flags/shared.ts";
import { wholeNumber } from "../flags/values.ts";
import { loggerOf } from "../flags/worker.ts";
import { stopRequested } from "../terminal/signals.ts";
import { counted } from "../terminal/text.ts";
import { printWelcome } from "../terminal/welcome.ts";

interface DemoFlags {
  port: number;
  host: string;
  data: string;
  manifests?: string;
  players: number;
  travellers: number;
}

export function fleetDemoCommand(): Command {
  return (
    new Command("demo")
      .description("Run three demo worlds under one console, with players who hop between them")
      .addOption(consolePortOption())
      .option("--host <address>", "the address that the console listens on", "127.0.0.1")
      // Not SEXTON_DATA, which names a single world's folder.
      .option("--data <dir>", "where the worlds and the console keep their data", join("data", "fleet"))
      .option("--manifests <dir>", "the game's manifests (default: the bundled world)")
      .option("--players <n>", "simulated players who stay, in each world", wholeNumber(1, MAX_PLAYERS_EACH), 20)
      .option("--travellers <n>", "simulated players who hop", wholeNumber(0, MAX_PLAYERS_EACH), 12)
      .action(runDemo)
  );
}

async function runDemo(flags: DemoFlags): Promise<void> {
  const stop = stopRequested();
  const { data, host, port, players } = flags;
  const log = loggerOf({ logLevel: "warn" });
  const secrets = secretsFromEnvironment();
  const { worlds, tokens } = await startWorlds(
    { dataDir: data, manifestsDir: manifestsDirOf(flags), demoPlayers: players, ...secrets },
    log,
  );
  const travellers = startTravellers(worlds, tokens.game, flags.travellers, log);
  const done = Promise.race([stop, travellers.failed, ...worlds.map(({ worker }) => worker.ended)]);
  // Its failure is reported below, even if it comes while the console is starting.
  done.catch(() => {});
  try {
    const [worldsFile, dataDir] = [join(data, "worlds.json"), join(data, "console")];
    const entries = worlds.map(({ id, worker, readerUrl }) => ({ id, workerUrl: worker.url, readerUrl }));
    writeFileSync(worldsFile, `${JSON.stringify(entries, null, 2)}\n`);
    const running = await startConsole({ dataDir, host, port, worldsFile, staffToken: tokens.staff });
    const token = secrets.staffToken ? "SEXTON_STAFF_TOKEN" : `"staff" in ${dataFiles(data).tokens}`;
    printWelcome(
      `Sexton is running the worlds ${WORLD_IDS.join(", ")}, with ${counted(flags.travellers, "traveller")} hopping between them.`,
      { Console: running.url, Worlds: `${worldsFile} (their token is ${token})`, Data: data },
      running,
      dataDir,
    );
    await serveUntil(running, done);
  } finally {
    await travellers.stop();
    await stopWorlds(worlds);
  }
}
