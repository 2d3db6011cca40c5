import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);

/** The versions of Node that better-sqlite3 12.9 publishes binaries for. Its next major version drops Node 20. */
const PREBUILT_FOR = [20, 22, 23, 24, 25];

export const BUILD_TOOLS = "python3, make and a C++ compiler";

/** @param {string} version */
export const mustCompileSqlite = (version = process.versions.node) =>
  !PREBUILT_FOR.includes(Number.parseInt(version, 10));

/**
 * Says what to do if better-sqlite3's binary is missing, can't be loaded, or would abort the process.
 * @param {string} folder The package's.
 * @param {string} version Node's.
 */
export function checkSqlite(
  folder = dirname(require.resolve("better-sqlite3/package.json")),
  version = process.versions.node,
) {
  const binary = join(folder, "build/Release/better_sqlite3.node");
  if (existsSync(binary) && abortsNode(binary, version)) {
    return (
      `better-sqlite3 was compiled against Node 24.19 or a later 24, which makes it abort at random on Node ${version}. ` +
      "Switch to Node 22, then run `npm rebuild better-sqlite3`. To stay on Node 24, run that where npm can download " +
      "the published binary from github.com."
    );
  }
  try {
    const Database = require(folder);
    new Database(":memory:").close();
    return undefined;
  } catch (error) {
    const cause = existsSync(binary)
      ? `doesn't load on Node ${version} (${String(error).replace(/\s+/g, " ").split(" Please try")[0]})`
      : "isn't built: npm 12 runs a package's install script only once you allow it";
    return `better-sqlite3 ${cause}.\n${howToBuild(version)}`;
  }
}

/**
 * From 24.19, Node's headers make each wrapped object remove a clean-up hook when it is collected, which Node 24 can't
 * do safely (nodejs/node#65446). The fault is in the binary, so the published one, from older headers, is sound.
 * @param {string} binary
 * @param {string} version
 */
function abortsNode(binary, version) {
  return version.startsWith("24.") && readFileSync(binary).includes("RemoveEnvironmentCleanupHook");
}

/** @param {string} version */
function howToBuild(version) {
  return [
    "In the project that installed Sexton, run:",
    "  npm approve-scripts better-sqlite3   # npm 12 and later",
    "  npm rebuild better-sqlite3",
    "Or, after a global install:",
    "  npm rebuild --global --allow-scripts=better-sqlite3 better-sqlite3",
    ...(mustCompileSqlite(version) ? [`On Node ${version} that compiles it, which needs ${BUILD_TOOLS}.`] : []),
  ].join("\n");
}
