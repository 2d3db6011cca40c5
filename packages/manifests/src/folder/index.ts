import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "@sexton/protocol";
import type { Catalog } from "@sexton/sim";
import type { ManifestFile } from "../encoding.ts";
import { type ManifestCounts, parseManifests } from "../index.ts";
import { isEssential, isLootTablesFile, MANIFEST_FOLDERS } from "../layout.ts";
import { ByteBudget, checkManifestSize } from "../limits.ts";
import { attempt, sizeOf } from "./attempt.ts";
import { SubfolderReader } from "./subfolders.ts";

export interface LoadedManifests {
  catalog: Catalog;
  counts: ManifestCounts;
  warnings: string[];
}

/** Reads a game's manifests folder. Throws a `UserError` that lists everything wrong with it. */
export function loadManifests(dir: string): LoadedManifests {
  const { files, skipped } = readFolder(dir);
  const report = parseManifests(files);
  const warnings = [...skipped, ...report.warnings];
  if (report.ok) return { catalog: report.catalog, counts: report.counts, warnings };
  const { errors } = report;
  // A warning often explains an error, as a misspelt field explains a missing one.
  const lines = [...errors, ...warnings.map((warning) => `warning: ${warning}`)];
  const heading = `The manifests in ${dir} have ${errors.length === 1 ? "an error" : "errors"}:`;
  throw new UserError([heading, ...lines].join("\n  "));
}

function readFolder(dir: string): { files: ManifestFile[]; skipped: string[] } {
  const paths = listFolder(dir);
  const sizes = paths.filter(isEssential).map((path) => ({ path, sizeBytes: sizeOf(join(dir, path)) }));
  const tooLarge = checkManifestSize(sizes);
  if (tooLarge) throw new UserError(`The manifests in ${dir} are too large. ${tooLarge}`);
  // The game's other files may be huge, and only their names matter.
  const files = paths
    .filter((path) => !isLootTablesFile(path))
    .map((path) => ({
      path,
      bytes: isEssential(path) ? attempt(join(dir, path), (file) => readFileSync(file)) : new Uint8Array(),
    }));
  const subfolders = new SubfolderReader(dir, new ByteBudget(sizes.map(({ sizeBytes }) => sizeBytes)));
  for (const path of paths.filter((name) => /^items\//i.test(name)).sort()) subfolders.visit(path);
  for (const path of paths.filter(isLootTablesFile)) subfolders.add(path);
  return { files: [...files, ...subfolders.files], skipped: subfolders.warnings };
}

function listFolder(dir: string): string[] {
  const list = (folder: string) => attempt(folder, (path) => readdirSync(path));
  return list(dir).flatMap((name) => {
    const path = join(dir, name);
    const isFolder = MANIFEST_FOLDERS.includes(name.toLowerCase()) && attempt(path, (at) => statSync(at).isDirectory());
    return isFolder ? list(path).map((file) => `${name}/${file}`) : name;
  });
}
