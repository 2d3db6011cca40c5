import { pathToFileURL } from "node:url";
import { ensureDependencies } from "./dependencies.mjs";
import { CONSOLE, ensureBuilt, SERVER } from "./parts.mjs";
import { fromRoot } from "./processes.mjs";

/**
 * Installs and builds what is missing. This process then becomes the command, so signals and the exit code need no
 * relaying.
 * @param {string[]} command A script and its arguments.
 */
export async function buildAndBecome([script = "", ...args]) {
  stopWhenOrphaned();
  ensureDependencies();
  await ensureBuilt([SERVER, CONSOLE]);
  process.argv = [process.execPath, script, ...args];
  await import(pathToFileURL(script).href);
}

/**
 * The script and arguments of `sexton start` on a demo world. Of two `--demo` flags the later wins, which is the user's.
 * @param {string[]} flags
 */
export function startArguments(...flags) {
  const demo = process.env.SEXTON_DEMO ? [] : ["--demo", "50"];
  return [fromRoot("dist/sexton.js"), "start", ...demo, ...flags];
}

/**
 * npm runs a script through a shell and passes SIGTERM only to that. Debian's dies without passing it on, which would
 * leave the world running with nobody to stop it.
 */
export function stopWhenOrphaned() {
  if (!process.env.npm_lifecycle_event) return;
  const parent = process.ppid;
  const timer = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(timer);
    process.kill(process.pid, "SIGTERM");
  }, 250).unref();
}
