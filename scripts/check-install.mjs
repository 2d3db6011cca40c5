// `npm run check:install`: installs Sexton outside the checkout as a user would, from `npm pack`'s tarball or, with
// --git, from this repository's last commit. Then it uses the command, the console, the client and the simulation.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { ensureDependencies } from "./steps/dependencies.mjs";
import { fail, fromRoot, npm, packageProgram, ROOT, succeeds } from "./steps/processes.mjs";

const START_TIMEOUT_MS = 180_000;
const GAME_TOKEN = "token-for-the-install-check";

const { values } = parseArgs({ options: { git: { type: "boolean" } } });
const project = mkdtempSync(join(tmpdir(), "sexton-install-"));
process.on("exit", () => rmSync(project, { recursive: true, force: true, maxRetries: 5 }));

ensureDependencies();
install(values.git ? `git+${pathToFileURL(ROOT)}` : pack());
checkTypes();
await withDemoWorld(async ({ consoleUrl, workerUrl }) => {
  await checkConsole(consoleUrl);
  inProject("Using the client and the simulation", [process.execPath, "game.mjs", workerUrl, GAME_TOKEN]);
});
console.log("The installed package works.");

/**
 * @param {string} doing
 * @param {string[]} command
 */
function inProject(doing, command) {
  console.log(`${doing}.`);
  assert(succeeds(command, { cwd: project }), `${doing} failed`);
}

function pack() {
  if (!succeeds(npm("pack", "--loglevel=warn", "--pack-destination", project))) fail("`npm pack` failed.");
  return join(project, ...readdirSync(project));
}

/** @param {string} source */
function install(source) {
  // What npm 12 asks of a project, as docs/installing.md describes.
  const allowScripts = { "better-sqlite3": true };
  const manifest = { name: "game", private: true, type: "module", allowScripts };
  writeFileSync(join(project, "package.json"), JSON.stringify(manifest));
  writeFileSync(join(project, ".npmrc"), "allow-git=root\n");
  inProject(
    `Installing ${source}`,
    npm("install", "--no-audit", "--no-fund", "--prefer-offline", source, "@types/node@20"),
  );
  copyFileSync(fromRoot("scripts/install-check/game.mjs"), join(project, "game.mjs"));
}

/** With Node's own resolution, which is the strictest, and with the package's declarations checked too. */
function checkTypes() {
  const flags = "--noEmit --strict --allowJs --checkJs --module nodenext --target es2023 --types node".split(" ");
  inProject("Checking the exported types", packageProgram("typescript", "tsc", ...flags, "game.mjs"));
}

/** @param {(urls: {consoleUrl: string, workerUrl: string}) => Promise<void>} use */
async function withDemoWorld(use) {
  console.log("Starting `sexton start --demo 50`.");
  const inherited = Object.entries(process.env).filter(([name]) => !/^(SEXTON_|REDIS_URL$)/.test(name));
  const sexton = spawn(
    join(project, "node_modules/.bin/sexton"),
    ["start", "--demo", "50", "--port", "0", "--worker-port", "0"],
    {
      cwd: project,
      env: { ...Object.fromEntries(inherited), SEXTON_GAME_TOKEN: GAME_TOKEN },
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  const exited = once(sexton, "exit");
  const giveUp = setTimeout(() => sexton.kill("SIGKILL"), START_TIMEOUT_MS);
  try {
    const urls = await urlsPrintedOn(sexton.stdout);
    sexton.stdout.pipe(process.stdout);
    await use(urls);
  } finally {
    sexton.kill("SIGTERM");
    await exited;
    clearTimeout(giveUp);
  }
  assert.equal(sexton.exitCode, 0, "`sexton start` did not stop cleanly");
}

/** @param {import("node:stream").Readable} output */
async function urlsPrintedOn(output) {
  let printed = "";
  for await (const line of createInterface(output)) {
    printed += `${line}\n`;
    const consoleUrl = /Console\s+(http\S+)/.exec(printed)?.[1];
    const workerUrl = /API\s+(http\S+)/.exec(printed)?.[1];
    if (consoleUrl && workerUrl) return { consoleUrl, workerUrl };
  }
  throw new Error(`\`sexton start\` ended without printing its addresses:\n${printed}`);
}

/** @param {string} url */
async function checkConsole(url) {
  console.log("Loading the console, with its scripts and styles.");
  const page = await fetch(url);
  assert.equal(page.status, 200, `${page.url} answered ${page.status}`);
  const assets = new Set((await page.text()).match(/\/_next\/static\/[^"\\]+\.(js|css)/g));
  assert(assets.size > 0, "The console's page has no scripts or styles");
  for (const asset of assets) assert((await fetch(new URL(asset, url))).ok, `${asset} is missing`);
}
