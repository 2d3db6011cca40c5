import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "@sexton/db";
import {
  type Catalog,
  checkManifestSize,
  isManifestPath,
  MANIFEST_FOLDERS,
  type ManifestCounts,
  type ManifestFile,
  parseManifests,
} from "@sexton/sim";

export interface LoadedManifests {
  catalog: Catalog;
  counts: ManifestCounts;
  warnings: string[];
}

const CAUSES: Record<string, string> = {
  ENOENT: "it doesn't exist",
  ENOTDIR: "it is a file; give the folder that holds the manifests",
  EACCES: "permission is denied",
};

/** Reads a game's manifests folder. Throws a `UserError` that lists everything wrong with it. */
export function loadManifests(dir: string): LoadedManifests {
  const report = parseManifests(readFolder(dir));
  if (report.ok) return { catalog: report.catalog, counts: report.counts, warnings: report.warnings };
  const { errors, warnings } = report;
  // A warning often explains an error, as a misspelt field explains a missing one.
  const lines = [...errors, ...warnings.map((warning) => `warning: ${warning}`)];
  const heading = `The manifests in ${dir} have ${errors.length === 1 ? "an error" : "errors"}:`;
  throw new UserError([heading, ...lines].join("\n  "));
}

function readFolder(dir: string): ManifestFile[] {
  const paths = listFolder(dir);
  const sizes = paths.filter(isManifestPath).map((path) => ({ path, sizeBytes: sizeOf(join(dir, path)) }));
  const tooLarge = checkManifestSize(sizes);
  if (tooLarge) throw new UserError(`The manifests in ${dir} are too large. ${tooLarge}`);
  // The game's other files may be huge, and only their names matter.
  return paths.map((path) => ({
    path,
    bytes: isManifestPath(path) ? attempt(join(dir, path), (file) => readFileSync(file)) : new Uint8Array(),
  }));
}

function listFolder(dir: string): string[] {
  const list = (folder: string) => attempt(folder, (path) => readdirSync(path));
  return list(dir).flatMap((name) => {
    const path = join(dir, name);
    const isFolder = MANIFEST_FOLDERS.includes(name.toLowerCase()) && attempt(path, (at) => statSync(at).isDirectory());
    return isFolder ? list(path).map((file) => `${name}/${file}`) : name;
  });
}

function sizeOf(file: string): number {
  const stats = attempt(file, (path) => statSync(path));
  // Reading a pipe or a device might never end.
  if (!stats.isFile()) throw new UserError(`Can't read the manifests at ${file}: it isn't a plain file`);
  return stats.size;
}

function attempt<T>(path: string, read: (path: string) => T): T {
  try {
    return read(path);
  } catch (error) {
    if (!(error instanceof Error && "code" in error)) throw error;
    throw new UserError(`Can't read the manifests at ${path}: ${CAUSES[String(error.code)] ?? error.message}`);
  }
}
