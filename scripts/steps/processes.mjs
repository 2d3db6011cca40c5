import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {import("node:child_process").SpawnSyncOptions} Options */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** @param {string[]} segments */
export const fromRoot = (...segments) => join(ROOT, ...segments);

/** @param {string} path */
export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/**
 * Runs a command to its end, in the repository's root and with its output shown, and says whether it succeeded.
 * @param {string[]} command
 * @param {Options} [options]
 */
export function succeeds([program = "", ...args], options = {}) {
  const { status, signal } = spawnSync(program, args, { cwd: ROOT, stdio: "inherit", ...options });
  if (signal === "SIGINT") process.exit(130);
  return status === 0;
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

/**
 * The npm that is running this script, if one is: on Windows, plain `npm` can't be started without a shell.
 * @param {string[]} args
 */
export function npm(...args) {
  const cli = process.env.npm_execpath;
  return cli?.endsWith("npm-cli.js") ? [process.execPath, cli, ...args] : ["npm", ...args];
}

/**
 * The command line for a program that an installed package provides.
 * @param {string} packageName
 * @param {string} program
 * @param {string[]} args
 */
export function packageProgram(packageName, program, ...args) {
  const folder = fromRoot("node_modules", packageName);
  return [process.execPath, join(folder, readJson(join(folder, "package.json")).bin[program]), ...args];
}
