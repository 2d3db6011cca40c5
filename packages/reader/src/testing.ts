import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { adoptCatalog, openWorldWriter, saveJournal } from "@sexton/db";
import type { Command } from "@sexton/protocol";
import { type Catalog, Sandbox, type TickOutput } from "@sexton/sim";
import { writeTogether } from "@sexton/sqlite";

/** For tests: a real world file, which the real rules write with no worker in between. */
export function writeTestWorld(catalog: Catalog, worldId = "test") {
  const dataDir = mkdtempSync(join(tmpdir(), "sexton-reader-"));
  const writer = openWorldWriter(dataDir, { worldId, demo: false, seed: 1, catalog, timeMs: 0 });
  const sandbox = new Sandbox(catalog);
  return {
    dataDir,
    /** `clockJumpMs` moves the wall clock first. */
    tick(commands: Command[] = [], clockJumpMs = 0): TickOutput {
      sandbox.world.timeMs += clockJumpMs;
      const output = sandbox.tick(commands);
      writeTogether(writer.db, () => saveJournal(writer.db, sandbox.world, output));
      return output;
    },
    /** As a reload of the manifests leaves the file. Tick no more after it. */
    useCatalog: (next: Catalog) => void adoptCatalog(writer.db, next),
    close() {
      writer.close();
      rmSync(dataDir, { recursive: true });
    },
  };
}
