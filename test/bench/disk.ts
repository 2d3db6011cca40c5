// What a world has on disk, and what it writes. It reads no table by name, so it measures either format.
import { closeSync, openSync } from "node:fs";
import { closingAfter, connect, dataFiles, readWalEnd, type WalEnd } from "@sexton/sqlite";
import { until } from "../harness/index.ts";

const FRAME_HEADER_BYTES = 24;

export function query<Row extends unknown[]>(dataDir: string, sql: string): Row[] {
  return closingAfter(connect(dataFiles(dataDir).world, { readonly: true }), (db) =>
    db.$client.prepare<[], Row>(sql).raw().all(),
  );
}

/** Indexes count with their tables. */
export function bytesByTable(dataDir: string): Map<string, number> {
  const sql =
    "select tbl_name, sum(pgsize) from dbstat join sqlite_master using (name) where aggregate = true group by tbl_name";
  return new Map(query<[string, number]>(dataDir, sql));
}

/** Adds up what a running worker appends to its WAL. It must look after each tick, since the WAL often starts again. */
export class WalMeter {
  bytes = 0;
  readonly #indexFile: string;
  readonly #frameBytes: number;
  #last: WalEnd | undefined;

  constructor(dataDir: string) {
    this.#indexFile = `${dataFiles(dataDir).world}-shm`;
    this.#frameBytes = FRAME_HEADER_BYTES + (query<[number]>(dataDir, "pragma page_size")[0]?.[0] ?? 0);
  }

  async look(): Promise<void> {
    const index = openSync(this.#indexFile, "r");
    const end = await until("the WAL's index", () => readWalEnd(index)).finally(() => closeSync(index));
    const last = this.#last;
    if (last) this.bytes += this.#frameBytes * (end.frames - (end.salt.equals(last.salt) ? last.frames : 0));
    this.#last = end;
  }
}
