import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { fromRoot, ROOT } from "./processes.mjs";

/** What the build writes, and what it never reads. */
const NOT_A_SOURCE = /^(node_modules|next-env\.d\.ts|\..*)$|\.(test\.tsx?|tsbuildinfo)$/;

/**
 * A hash of the names and contents of source files. Unlike their dates, it notices a deletion and ignores a checkout.
 * @param {string[]} paths Files and folders, from the repository's root.
 */
export function fingerprint(paths) {
  const hash = createHash("sha256");
  for (const file of paths.flatMap((path) => sourcesIn(fromRoot(path)))) {
    hash.update(`${relative(ROOT, file)}\0`).update(readFileSync(file));
  }
  return hash.digest("hex");
}

/**
 * @param {string} path
 * @returns {string[]}
 */
function sourcesIn(path) {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => !NOT_A_SOURCE.test(name))
    .sort()
    .flatMap((name) => sourcesIn(join(path, name)));
}
