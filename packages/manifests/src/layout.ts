/** Each kind's files. Those in its folder, if there are any, take the place of its named files. */
export const LAYOUT = {
  items: { folder: "items", names: ["items.json"] },
  npcs: { names: ["npcs.json", "mobs.json"] },
  resources: { folder: "gathering", names: ["resources.json"] },
  areas: { names: ["world-areas.json"] },
  arenas: { names: ["duel-arenas.json"] },
  rules: { names: ["rules.json"] },
} satisfies Record<string, Location>;

export interface Location {
  folder?: string;
  names: string[];
}

/** Games have files of their own by this name, so it can stop the start only if an NPC rolls one of its tables. */
export const LOOT_TABLES_FILE = "loot-tables.json";
export const isLootTablesFile = (path: string) => path.toLowerCase() === LOOT_TABLES_FILE;

const LOCATIONS: Location[] = Object.values(LAYOUT);
export const FILE_NAMES = [...LOCATIONS.flatMap(({ names }) => names), LOOT_TABLES_FILE];
export const MANIFEST_FOLDERS: readonly string[] = LOCATIONS.flatMap(({ folder }) => folder ?? []);

// Names match in any case, so that a folder made on Windows or macOS loads the same on Linux.
export const isNamed = (path: string, { names }: Location) => names.includes(path.toLowerCase());

// Hidden files include the `._name.json` that macOS leaves on other file systems.
const isListOfEntries = (name = "") => /^[^.].*(?<!\.schema)\.json$/.test(name);

export function isInFolder(path: string, { folder }: Location): boolean {
  const [parent, name, deeper] = path.toLowerCase().split("/");
  return parent === folder && deeper === undefined && isListOfEntries(name);
}

/** Such a file adds items, but can't stop the start: games also keep drafts and old copies in subfolders. */
export function isInItemSubfolder(path: string): boolean {
  const [parent, ...rest] = path.toLowerCase().split("/");
  const hidden = rest.some((name) => name.startsWith("."));
  return parent === LAYOUT.items.folder && rest.length > 1 && !hidden && isListOfEntries(rest.at(-1));
}

/** Whether any fault in a file stops the start. */
export function isEssential(path: string): boolean {
  return LOCATIONS.some((location) => isNamed(path, location) || isInFolder(path, location));
}

/** Whether a file's contents are read. Of any other file, only the name is looked at. */
export function isManifestPath(path: string): boolean {
  return isEssential(path) || isInItemSubfolder(path) || isLootTablesFile(path);
}
