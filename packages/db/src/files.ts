import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The files of a world's data folder. */
export function dataFiles(dataDir: string) {
  return {
    world: join(dataDir, "world.sqlite"),
    staff: join(dataDir, "staff.sqlite"),
    tokens: join(dataDir, "tokens.json"),
    queue: join(dataDir, "queue"),
    writerLock: join(dataDir, "worker.lock"),
  };
}

/** Makes a private folder and those above it. Node's `recursive` never returns where a parent takes no new folder. */
export function makeDataFolder(dir: string): void {
  if (!existsSync(dirname(dir))) makeDataFolder(dirname(dir));
  try {
    mkdirSync(dir, { mode: 0o700 });
  } catch (error) {
    if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) throw error;
  }
}

/** A path inside the Sexton package, whether this code runs from its source or from the bundle. */
export function packagePath(...segments: string[]): string {
  const isRoot = (dir: string) => existsSync(join(dir, "package.json")) && existsSync(join(dir, "drizzle"));
  let dir = dirname(fileURLToPath(import.meta.url));
  while (!isRoot(dir)) {
    if (dir === dirname(dir)) throw new Error("Sexton's drizzle/ folder is missing from its installation");
    dir = dirname(dir);
  }
  return join(dir, ...segments);
}
