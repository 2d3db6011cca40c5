// The data that releases stored, unpacked for a test. These files are never made again: see make.ts.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { scratchDir } from "../../harness/index.ts";

const pathOf = (...segments: string[]) => join(import.meta.dirname, ...segments);
const unzip = (name: string, file: string) => gunzipSync(readFileSync(pathOf(name, `${file}.gz`)));

export const RELEASED_FOLDERS = readdirSync(pathOf()).filter((name) => existsSync(pathOf(name, "world.sqlite.gz")));
export const RELEASED_BACKUPS = RELEASED_FOLDERS.filter((name) => existsSync(pathOf(name, "backup.sqlite.gz")));
export const RELEASED_CONSOLES = RELEASED_FOLDERS.filter((name) => existsSync(pathOf(name, "console.json.gz")));

export const releasedManifests = (name: string) => pathOf(name, "manifests");
/** What the release answered about the world. */
export const releasedAnswers = (name: string) => JSON.parse(readFileSync(pathOf(name, "expected.json"), "utf8"));
export const releasedEvents = (name: string) => JSON.parse(unzip(name, "events.json").toString());
/** As JSON, from `askEverything`. */
export const releasedConsoleAnswers = (name: string) => unzip(name, "console.json").toString();

function unpack(name: string, files: string[]): string {
  const dir = scratchDir();
  for (const file of files) writeFileSync(join(dir, file), unzip(name, file));
  return dir;
}

export const releasedFolder = (name: string) => unpack(name, ["world.sqlite", "staff.sqlite"]);
export const releasedBackup = (name: string) => join(unpack(name, ["backup.sqlite"]), "backup.sqlite");
