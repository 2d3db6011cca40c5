import { existsSync } from "node:fs";
import { checkNode } from "../../apps/cli/src/requirements/node.mjs";
import { BUILD_TOOLS, checkSqlite, mustCompileSqlite } from "../../apps/cli/src/requirements/sqlite.mjs";
import { fail, fromRoot, npm, readJson, succeeds } from "./processes.mjs";
import { findProgram } from "./programs.mjs";

/** npm's own record of what it last installed. It is written last, so an interrupted install has none. */
const INSTALLED = fromRoot("node_modules/.package-lock.json");

const QUIET = ["--no-audit", "--no-fund"];

/** Brings node_modules up to the lockfile and to this version of Node, and does nothing when it already is. */
export function ensureDependencies() {
  refuse(checkNode());
  if (!existsSync(INSTALLED)) install("Installing dependencies. The first time can take a few minutes.", "ci");
  else if (isBehindLockfile()) install("Updating dependencies.", "install");
  if (!sqliteLoads()) install(`Rebuilding SQLite for Node ${process.versions.node}.`, "rebuild", "better-sqlite3");
  refuse(checkSqlite());
}

/** @param {string | undefined} unmet */
function refuse(unmet) {
  if (unmet) fail(unmet);
}

/** Otherwise npm finds out only after it has downloaded everything else. */
function checkBuildTools() {
  // On Windows, node-gyp finds Visual Studio by its own means.
  if (!mustCompileSqlite() || process.platform === "win32") return undefined;
  const { PYTHON = "python3", MAKE = "make", CXX = process.platform === "linux" ? "g++" : "c++" } = process.env;
  const missing = [PYTHON, MAKE, CXX].filter(
    (command) => !findProgram(command) && !findProgram(command.split(" ")[0] ?? ""),
  );
  if (missing.length === 0) return undefined;
  return (
    `better-sqlite3 has no binary for Node ${process.versions.node}, and compiling one needs ${BUILD_TOOLS}. ` +
    `Install what is missing (${missing.join(", ")}), or use Node 22.`
  );
}

function isBehindLockfile() {
  return Object.entries(readJson(fromRoot("package-lock.json")).packages).some(([path, wanted]) => {
    if (!path.startsWith("node_modules/") || wanted.optional || wanted.devOptional) return false;
    const manifest = fromRoot(path, "package.json");
    if (!existsSync(manifest)) return true;
    // A few packages write their version with a "v", which the lockfile drops.
    return !wanted.link && readJson(manifest).version.replace(/^v/, "") !== wanted.version;
  });
}

/** Its compiled part works with only one major version of Node. */
function sqliteLoads() {
  return succeeds([process.execPath, "-e", "new (require('better-sqlite3'))(':memory:')"], { stdio: "ignore" });
}

/**
 * @param {string} notice
 * @param {string[]} args
 */
function install(notice, ...args) {
  if (!sqliteLoads()) refuse(checkBuildTools());
  console.log(notice);
  if (succeeds(npm(...args, "--include=dev", ...QUIET))) return;
  fail(
    `\`npm ${args.join(" ")}\` failed; its output is above. Where better-sqlite3 can't download a binary, ` +
      `it compiles one, which needs ${BUILD_TOOLS}.`,
  );
}
