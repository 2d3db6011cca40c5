// The raw baseline: prepared better-sqlite3 statements that write the same rows as a tick, and do nothing else.
import { cpSync } from "node:fs";
import { closingAfter, connect, dataFiles, drainWal, openWorldReader, readLoggedTick, readMeta } from "@sexton/db";
import { Engine } from "@sexton/worker";
import Database from "better-sqlite3";
import { scratchDir } from "../harness/index.ts";
import { timeMs } from "./report.ts";
import type { BenchWorld } from "./worlds.ts";

export function copyOf(dataDir: string): string {
  const copy = scratchDir();
  cpSync(dataDir, copy, { recursive: true });
  return copy;
}

/**
 * Times raw, by tick, for the ticks that `world` has run since it was copied to `before`. The rows are found by running
 * each tick again on that copy, untimed, and noting every write with its parameters, which are then ready-made.
 */
export function rawTimings(world: BenchWorld, before: string): Map<number, number> {
  const engine = new Engine({ dataDir: before, catalog: world.catalog });
  const rawDb = connect(dataFiles(copyOf(before)).world);
  const raw = rawDb.$client;
  for (const setting of ["cache_size", "temp_store", "wal_autocheckpoint"])
    raw.pragma(`${setting} = ${engine.db.$client.pragma(setting, { simple: true })}`);
  const prepared = new Map<string, Database.Statement>();
  const prepare = (sql: string) => prepared.get(sql) ?? prepared.set(sql, raw.prepare(sql)).get(sql);

  const timings = new Map<number, number>();
  closingAfter(openWorldReader(world.dataDir), (log) => {
    while (engine.world.tick < readMeta(log).tick) {
      const input = readLoggedTick(log, engine.world.tick + 1)?.input;
      const writes = notingWrites(() => engine.tick(input?.commands, input?.timeMs));
      const statements = writes.map(({ sql, parameters }) => ({ statement: prepare(sql), parameters }));
      const durationMs = timeMs(() => {
        for (const { statement, parameters } of statements) statement?.run(...parameters);
      });
      timings.set(engine.world.tick, durationMs);
      // The worker does this between ticks, so it is not counted here either.
      if (engine.world.tick % 4 === 0) drainWal(rawDb);
    }
  });
  engine.close();
  raw.close();
  return timings;
}

/** Begin and commit are statements too, so the transactions are the same. */
function notingWrites(work: () => void): { sql: string; parameters: unknown[] }[] {
  const writes: { sql: string; parameters: unknown[] }[] = [];
  const { run } = statementPrototype;
  statementPrototype.run = function (this: Database.Statement, ...parameters: unknown[]) {
    writes.push({ sql: this.source, parameters });
    return run.apply(this, parameters);
  };
  try {
    work();
  } finally {
    statementPrototype.run = run;
  }
  return writes;
}

const statementPrototype: Database.Statement = Object.getPrototypeOf(new Database(":memory:").prepare("select 1"));
