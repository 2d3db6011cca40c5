import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fromRoot } from "./processes.mjs";

/** Where `npm test` puts the programs that it fetches for this checkout alone. */
export const OWN_PROGRAMS = fromRoot(".tools/usr/bin");

/**
 * @param {string} name A program's name, or its full path.
 * @returns {string | undefined}
 */
export function findProgram(name) {
  const folders = [...(process.env.PATH ?? "").split(delimiter).filter(Boolean), OWN_PROGRAMS];
  const file = process.platform === "win32" ? `${name}.exe` : name;
  return (/[/\\]/.test(name) ? [name] : folders.map((folder) => join(folder, file))).find(isProgram);
}

/** @param {string} path */
function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
