// For tests: the simulation's test world, with every tick stored in a real database.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "@sexton/protocol";
import type { TickOutput } from "@sexton/sim";
import { type CatalogChanges, TestWorld, tinyCatalog } from "@sexton/sim/testing";
import { type Db, writeTogether } from "@sexton/sqlite";
import { onTestFinished } from "vitest";
import { saveJournal } from "../world/commit.ts";
import { openWorldWriter } from "../world/open.ts";

/** Its clock starts at 0, and it is removed when the test that made it ends. */
export class StoredWorld extends TestWorld {
  readonly db: Db;

  constructor(changes: CatalogChanges = {}) {
    super(changes);
    const dataDir = mkdtempSync(join(tmpdir(), "sexton-support-"));
    const ifNew = { worldId: "test", demo: false, seed: 1, catalog: tinyCatalog(changes), timeMs: 0 };
    const { db, close } = openWorldWriter(dataDir, ifNew);
    db.$client.pragma("synchronous = OFF");
    this.db = db;
    onTestFinished(() => {
      close();
      rmSync(dataDir, { recursive: true });
    });
  }

  override tick(commands: readonly Command[] = []): TickOutput {
    const output = super.tick(commands);
    writeTogether(this.db, () => saveJournal(this.db, this.world, output));
    return output;
  }

  /** Brings players online under these names, which are also their ids. */
  joinAs(...names: string[]): void {
    this.tick(names.map((name) => ({ type: "player.join", playerId: name, name })));
  }
}

/** Follows a list's cursors to its end. */
export function allPages<Row>(read: (cursor?: number) => { rows: Row[]; nextCursor: string | null }): Row[][] {
  const pages = [read()];
  for (let next = pages[0]?.nextCursor; next; next = pages.at(-1)?.nextCursor) pages.push(read(Number(next)));
  return pages.map(({ rows }) => rows);
}
