import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { bundleOptions } from "./bundle.mjs";
import { buildDeclarations } from "./declarations.mjs";
import { fingerprint } from "./fingerprint.mjs";
import { fail, fromRoot, packageProgram, succeeds } from "./processes.mjs";

/**
 * @typedef {object} Part
 * @property {string} name
 * @property {string[]} sources
 * @property {string} stamp Holds the fingerprint of the sources last built. It sits in the output, and goes with it.
 * @property {() => void | Promise<void>} build
 */

const SHARED_SOURCES = ["package-lock.json", "tsconfig.base.json", "scripts/steps"];

/** @type {Part} */
export const SERVER = {
  name: "the command and the worker",
  sources: ["apps", "packages", "package.json"],
  stamp: "dist/.sources",
  async build() {
    // Imported only now: this module is loaded before anything is installed.
    const { build, stop } = await import("esbuild");
    await build(bundleOptions()).catch((error) => fail(error.errors ? "The command did not build." : error.message));
    // Its helper process would otherwise last as long as `npm start` does.
    await stop();
  },
};

/** @type {Part} */
export const TYPES = {
  name: "the exported types",
  sources: ["packages", "scripts/tsconfig.declarations.json"],
  stamp: "dist/types/.sources",
  build: buildDeclarations,
};

/** @type {Part} */
export const CONSOLE = {
  name: "the console",
  sources: ["apps/console", "packages"],
  stamp: "apps/console/.next/.sources",
  build() {
    // Turbopack's output relies on a symlink, which `npm pack` drops.
    const command = packageProgram("next", "next", "build", "--webpack");
    const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: "production" };
    if (!succeeds(command, { cwd: fromRoot("apps/console"), env })) fail("The console did not build.");
  },
};

export const ALL_PARTS = [SERVER, TYPES, CONSOLE];

/** @param {Part} part */
const fingerprintOf = (part) => fingerprint([...part.sources, ...SHARED_SOURCES]);

/** @param {Part[]} parts */
export async function build(parts) {
  for (const part of parts) {
    console.log(`Building ${part.name}.`);
    // Taken first, so that an edit made during the build leaves it stale.
    const sources = fingerprintOf(part);
    rmSync(fromRoot(part.stamp), { force: true });
    await part.build();
    writeFileSync(fromRoot(part.stamp), sources);
  }
}

/** @param {Part[]} parts */
export function ensureBuilt(parts) {
  return build(parts.filter(isStale));
}

/** @param {Part} part */
function isStale(part) {
  const stamp = fromRoot(part.stamp);
  return !existsSync(stamp) || readFileSync(stamp, "utf8") !== fingerprintOf(part);
}
