import { decode, type ManifestFile } from "./encoding.ts";
import { Field } from "./field.ts";
import { JsonReader } from "./json.ts";
import {
  FILE_NAMES,
  isEssential,
  isInFolder,
  isInItemSubfolder,
  isLootTablesFile,
  isManifestPath,
  isNamed,
  LAYOUT,
  type Location,
} from "./layout.ts";
import { ByteBudget, checkManifestSize } from "./limits.ts";
import type { Problems } from "./problems.ts";
import { resemblesFileName } from "./spelling.ts";

/** The parsed files of one kind. */
export interface Documents {
  roots: Field[];
  /** False if a file couldn't be read, so that what it defines is unknown. */
  complete: boolean;
}

export const FILE_SKIPPED = "this file is skipped";

export function openManifests(
  all: readonly ManifestFile[],
  problems: Problems,
): Record<keyof typeof LAYOUT, Documents> & {
  itemsInSubfolders: Field[];
  openLootTables: (() => Documents) | undefined;
} {
  const sorted = all.toSorted((one, other) => (one.path < other.path ? -1 : 1));
  const files = sorted.filter(({ path }) => isEssential(path));
  warnOfMisnamedFiles(sorted, problems);
  const tooLarge = checkManifestSize(files.map(({ path, bytes }) => ({ path, sizeBytes: bytes.length })));
  if (tooLarge) problems.error(tooLarge);

  const json = new JsonReader(problems);
  const parse = (file: ManifestFile): Field[] => {
    const text = decode(file, problems);
    const root = text === undefined ? undefined : json.read(file.path, text);
    return root ? [new Field(file.path, root, problems)] : [];
  };
  const open = (location: Location): Documents => {
    const chosen = tooLarge ? [] : choose(files, location, problems);
    const roots = chosen.flatMap(parse);
    return { roots, complete: roots.length === chosen.length };
  };
  const room = new ByteBudget(files.map(({ bytes }) => bytes.length));
  const parseIfRoom = (file: ManifestFile) => {
    const refusal = room.take(file.bytes.length);
    return refusal ? problems.error(`${file.path}: ${refusal}`) : parse(file);
  };
  const lootFiles = sorted.filter(({ path }) => isLootTablesFile(path));
  const openLootTables = () => {
    const roots = lootFiles.flatMap((file) => parseIfRoom(file) ?? []);
    return { roots, complete: roots.length === lootFiles.length };
  };
  return {
    items: open(LAYOUT.items),
    npcs: open(LAYOUT.npcs),
    resources: open(LAYOUT.resources),
    areas: open(LAYOUT.areas),
    arenas: open(LAYOUT.arenas),
    rules: open(LAYOUT.rules),
    // Last, so that they get only what the others leave of the limits.
    itemsInSubfolders: sorted
      .filter(({ path }) => isInItemSubfolder(path))
      .flatMap((file) => problems.tolerate(FILE_SKIPPED, () => parseIfRoom(file)) ?? []),
    openLootTables: lootFiles.length > 0 ? openLootTables : undefined,
  };
}

function choose(files: ManifestFile[], location: Location, problems: Problems): ManifestFile[] {
  const named = files.filter(({ path }) => isNamed(path, location));
  const inFolder = files.filter(({ path }) => isInFolder(path, location));
  if (inFolder.length === 0) return named;
  for (const { path } of named) problems.warn(`${path}: is ignored, because ${location.folder}/ takes its place`);
  return inFolder;
}

/** Notepad's `rules.json.txt` or a `world_areas.json` would otherwise pass for one of the game's other files. */
function warnOfMisnamedFiles(files: ManifestFile[], problems: Problems): void {
  const present = new Set(files.map(({ path }) => path.toLowerCase()));
  for (const { path } of files.filter((file) => !isManifestPath(file.path))) {
    const trimmed = path.replace(/\.json(\.txt|\.json|c|5)$/i, ".json");
    const meant = isManifestPath(trimmed) ? trimmed : FILE_NAMES.find((name) => resemblesFileName(trimmed, name));
    if (meant && !present.has(meant.toLowerCase())) problems.warn(`${path}: is ignored; should it be named ${meant}?`);
  }
}
