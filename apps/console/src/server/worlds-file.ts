import { connectWorld, type FleetWorld, readWorldsFile } from "@sexton/fleet";
import { UserError } from "@sexton/protocol";

const REREAD_MS = 1000;

/**
 * Gives the worlds that the file lists now, so that one can be added with no restart. The file is read again rather than
 * watched, since editors and Kubernetes replace it. While it can't be used, the worlds stay as they were.
 */
export function followWorldsFile(path: string, env: Record<string, string | undefined> = process.env) {
  // An unchanged entry keeps its connection, which remembers whether the world is silent.
  let worlds = new Map<string, FleetWorld>();
  let readAtMs = 0;
  let complaint: string | undefined;

  function read(): void {
    readAtMs = performance.now();
    const entries = readWorldsFile(path, env).map((entry) => [JSON.stringify(entry), entry] as const);
    worlds = new Map(entries.map(([key, entry]) => [key, worlds.get(key) ?? connectWorld(entry)]));
    complaint = undefined;
  }

  read();
  return (): FleetWorld[] => {
    try {
      if (performance.now() - readAtMs >= REREAD_MS) read();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (error.message !== complaint) console.error(`${error.message}\nThe console keeps the worlds that it had.`);
      complaint = error.message;
    }
    return [...worlds.values()];
  };
}
