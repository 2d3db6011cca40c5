import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fromRoot } from "./processes.mjs";

/** Where `npm test` puts the programs that it fetches for this checkout alone. */
export const OWN_PROGRAMS = fromRoot(".tools/usr/bin");

/** The conda environment that holds those from conda-forge. */
export const CONDA_PREFIX = fromRoot(".tools/conda");

/**
 * @param {string} name A program's name, or its full path.
 * @returns {string | undefined}
 */
export function findProgram(name) {
  const onPath = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const folders = [...onPath, OWN_PROGRAMS, join(CONDA_PREFIX, "bin")];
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
