import { existsSync } from "node:fs";
import { fail, fromRoot, npm, readJson, succeeds } from "./processes.mjs";

/** npm's own record of what it last installed. It is written last, so an interrupted install has none. */
const INSTALLED = fromRoot("node_modules/.package-lock.json");

const QUIET = ["--no-audit", "--no-fund"];

/** Brings node_modules up to the lockfile and to this version of Node, and does nothing when it already is. */
export function ensureDependencies() {
  refuseOldNode();
  if (!existsSync(INSTALLED)) install("Installing dependencies. The first time can take a few minutes.", "ci");
  else if (isBehindLockfile()) install("Updating dependencies.", "install");
  if (!sqliteLoads()) install(`Rebuilding SQLite for Node ${process.versions.node}.`, "rebuild", "better-sqlite3");
}

function refuseOldNode() {
  const oldest = readJson(fromRoot("package.json")).engines.node.replace(">=", "");
  if (process.versions.node.localeCompare(oldest, "en", { numeric: true }) < 0) {
    fail(`Sexton needs Node ${oldest} or newer, and this is ${process.versions.node}.`);
  }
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
  console.log(notice);
  if (succeeds(npm(...args, "--include=dev", ...QUIET))) return;
  fail(
    `\`npm ${args.join(" ")}\` failed; its output is above. Where better-sqlite3 can't download a binary, ` +
      "it compiles one, which needs python3, make and a C++ compiler.",
  );
}
