// `npm run dev`: like `npm start`, but Next reloads the console as you edit, and other edits restart the command.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { bundleOptions } from "./steps/bundle.mjs";
import { ensureDependencies } from "./steps/dependencies.mjs";
import { startArguments, stopWhenOrphaned } from "./steps/launch.mjs";
import { SERVER } from "./steps/parts.mjs";
import { fromRoot } from "./steps/processes.mjs";

stopWhenOrphaned();
ensureDependencies();
// dist/ is about to stop being what the stamp says it is.
rmSync(fromRoot(SERVER.stamp), { force: true });

/** @type {import("node:child_process").ChildProcess | undefined} */
let command;
let stopping = false;

async function stopCommand() {
  if (command?.kill("SIGTERM")) await once(command, "exit");
}

function startCommand() {
  const started = spawn(process.execPath, startArguments("--dev", ...process.argv.slice(2)), { stdio: "inherit" });
  started.on("exit", () => {
    if (!started.killed) console.log("Sexton has stopped. Save a change to start it again.");
  });
  command = started;
}

/** @type {import("esbuild").Plugin} */
const restartAfterBuild = {
  name: "restart-after-build",
  setup(build) {
    build.onEnd(async ({ errors }) => {
      if (errors.length > 0) return;
      await stopCommand();
      if (!stopping) startCommand();
    });
  },
};

const { context, stop: stopEsbuild } = await import("esbuild");
const watcher = await context({ ...bundleOptions(restartAfterBuild), logLevel: "info" });
await watcher.watch();

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, async () => {
    if (stopping) return;
    stopping = true;
    await stopCommand();
    await stopEsbuild();
    process.exit();
  });
}
