// The only writer. It has a thread to itself so that a blocked commit never stops the API from saying so.
import { existsSync } from "node:fs";
import { inspect } from "node:util";
import { parentPort, workerData } from "node:worker_threads";
import { UserError } from "@sexton/protocol";
import { type Input, TICK_MS, validateCommand } from "@sexton/sim";
import { dataFiles, explainingProblems, writeTogether } from "@sexton/sqlite";
import { createDemo } from "../demo/index.ts";
import { Engine } from "../engine/engine.ts";
import type { FromTicker, TickerSetup } from "./protocol.ts";
import { Ticker } from "./ticker.ts";

/** 15 minutes, in which gravestones rise, expire and despawn. */
const DEMO_HISTORY_TICKS = 1500;
/** Shortens the history of a crowded demo, so that it still starts in seconds. */
const DEMO_HISTORY_PLAYER_TICKS = 300_000;

const { settings, catalog }: TickerSetup = workerData;
const post = (message: FromTicker) => parentPort?.postMessage(message);

const PROGRESS_EVERY_MS = 5000;
let reportedAt = 0;

function reportConversion(doing: string, notice = false): void {
  if (notice) post({ kind: "converting" });
  else if (performance.now() - reportedAt < PROGRESS_EVERY_MS) return;
  reportedAt = performance.now();
  post({ kind: "progress", doing });
}

function load(): { engine: Engine; demoInputs: () => Input[] } {
  const { demoPlayers, clock, seed, dataDir } = settings;
  const wantsHistory = demoPlayers > 0 && clock === "realtime" && !existsSync(dataFiles(dataDir).world);
  const historyTicks = wantsHistory
    ? Math.min(DEMO_HISTORY_TICKS, Math.ceil(DEMO_HISTORY_PLAYER_TICKS / demoPlayers))
    : 0;
  const openedAtMs = Date.now();
  const engine = new Engine({
    ...settings,
    catalog,
    demo: demoPlayers > 0,
    timeMs: openedAtMs - historyTicks * TICK_MS,
    onProgress: reportConversion,
  });

  const demo =
    demoPlayers > 0
      ? createDemo({ count: demoPlayers, first: settings.firstDemoPlayer, seed: seed ?? openedAtMs })
      : undefined;
  const demoInputs = () => demo?.nextCommands(engine.world).map((command) => validateCommand(command, "game")) ?? [];
  if (wantsHistory) {
    post({ kind: "progress", doing: "Playing the demo world's first minutes" });
    // One transaction, since nobody is waiting to hear of any of these ticks. They are dated from the moving present,
    // so that the time they take doesn't show as an outage after the last.
    writeTogether(engine.db, () => {
      for (let ago = historyTicks - 1; ago >= 0; ago--) engine.tick(demoInputs(), Date.now() - ago * TICK_MS);
    });
  }
  return { engine, demoInputs };
}

async function main(): Promise<void> {
  const { engine, demoInputs } = explainingProblems(settings.dataDir, load);
  try {
    const ticker = new Ticker(engine, settings, demoInputs, post);
    parentPort?.on("message", (message) => ticker.receive(message));
    post({ kind: "loaded", warnings: engine.warnings });
    await ticker.run();
  } finally {
    // What is still queued would otherwise reach a closed file.
    parentPort?.removeAllListeners("message");
    engine.close();
  }
}

try {
  await main();
} catch (error) {
  // SQLite's errors are not real Errors, and would lose their message on the way out of the thread.
  if (!(error instanceof UserError)) throw new Error(`The ticker stopped: ${inspect(error)}`);
  post({ kind: "refused", message: error.message });
}
parentPort?.close();
