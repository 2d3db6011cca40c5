import { decode } from "./encoding.ts";
import { Field } from "./field.ts";
import { JsonReader } from "./json.ts";
import { checkManifestSize } from "./limits.ts";
import type { Problems } from "./problems.ts";
import { resembles } from "./spelling.ts";

export interface ManifestFile {
  /** Relative to the manifests folder, with `/` between its parts. */
  path: string;
  bytes: Uint8Array;
}

/** The parsed files of one kind. */
export interface Documents {
  roots: Field[];
  /** False if a file couldn't be read, so that what it defines is unknown. */
  complete: boolean;
}

/** Each kind's files. Those in its folder, if there are any, take the place of its named files. */
const LAYOUT = {
  items: { folder: "items", names: ["items.json"] },
  npcs: { names: ["npcs.json", "mobs.json"] },
  resources: { folder: "gathering", names: ["resources.json"] },
  areas: { names: ["world-areas.json"] },
  arenas: { names: ["duel-arenas.json"] },
  rules: { names: ["rules.json"] },
} satisfies Record<string, Location>;

interface Location {
  folder?: string;
  names: string[];
}

const LOCATIONS: Location[] = Object.values(LAYOUT);
const FILE_NAMES = LOCATIONS.flatMap(({ names }) => names);
export const MANIFEST_FOLDERS: readonly string[] = LOCATIONS.flatMap(({ folder }) => folder ?? []);

// Names match in any case, so that a folder made on Windows or macOS loads the same on Linux.
const isNamed = (path: string, { names }: Location) => names.includes(path.toLowerCase());

function isInFolder(path: string, { folder }: Location): boolean {
  const [parent, name = "", deeper] = path.toLowerCase().split("/");
  // Hidden files include the `._name.json` that macOS leaves on other file systems.
  return parent === folder && deeper === undefined && /^[^.].*(?<!\.schema)\.json$/.test(name);
}

/** Whether a file's contents are read. Of any other file, only the name is looked at. */
export function isManifestPath(path: string): boolean {
  return LOCATIONS.some((location) => isNamed(path, location) || isInFolder(path, location));
}

export function openManifests(
  all: readonly ManifestFile[],
  problems: Problems,
): Record<keyof typeof LAYOUT, Documents> {
  const sorted = all.toSorted((one, other) => (one.path < other.path ? -1 : 1));
  const files = sorted.filter(({ path }) => isManifestPath(path));
  warnOfMisnamedFiles(sorted, problems);
  const tooLarge = checkManifestSize(files.map(({ path, bytes }) => ({ path, sizeBytes: bytes.length })));
  if (tooLarge) problems.error(tooLarge);

  const json = new JsonReader(problems);
  const open = (location: Location): Documents => {
    const chosen = tooLarge ? [] : choose(files, location, problems);
    const roots = chosen.flatMap((file) => {
      const text = decode(file, problems);
      const root = text === undefined ? undefined : json.read(file.path, text);
      return root ? new Field(file.path, root, problems) : [];
    });
    return { roots, complete: roots.length === chosen.length };
  };
  return {
    items: open(LAYOUT.items),
    npcs: open(LAYOUT.npcs),
    resources: open(LAYOUT.resources),
    areas: open(LAYOUT.areas),
    arenas: open(LAYOUT.arenas),
    rules: open(LAYOUT.rules),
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
    const meant = isManifestPath(trimmed) ? trimmed : FILE_NAMES.find((name) => resembles(trimmed, name));
    if (meant && !present.has(meant.toLowerCase())) problems.warn(`${path}: is ignored; should it be named ${meant}?`);
  }
}
