import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openWorldWriter, saveJournal, writeTogether } from "@sexton/db";
import { type Catalog, type Command, Sandbox } from "@sexton/sim";
import { openTestConsole } from "./testing";

/** For tests: a console on a real world file, which the real rules write with no worker in between. */
export function openStoredWorld(catalog: Catalog) {
  const dataDir = mkdtempSync(join(tmpdir(), "sexton-console-"));
  const writer = openWorldWriter(dataDir, { worldId: "test", demo: false, seed: 1, catalog, timeMs: 0 });
  const sandbox = new Sandbox(catalog);
  const app = openTestConsole({ SEXTON_DATA: dataDir });
  return {
    ...app,
    tick(commands: Command[] = []): void {
      const output = sandbox.tick(commands);
      writeTogether(writer.db, () => saveJournal(writer.db, sandbox.world, output));
    },
    close() {
      app.close();
      writer.close();
      rmSync(dataDir, { recursive: true });
    },
  };
}
