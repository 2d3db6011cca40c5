// The world's file, read with plain SQL on a connection of the auditor's own.
import Database from "better-sqlite3";
import { type Entry, entriesAfter } from "./ledger-blocks.ts";
import { Records, type StoredDeath, type StoredGravestone, type StoredStack } from "./records.ts";
import type { Units } from "./tally.ts";

export type { Entry, StoredDeath, StoredGravestone, StoredStack };

export class Store {
  readonly #db: Database.Database;
  readonly #records: Records;
  readonly #statements = new Map<string, Database.Statement>();

  constructor(file: string) {
    this.#db = new Database(file, { readonly: true });
    this.#records = new Records(this.#db);
  }

  /** Each row of `query` is one JSON text, which crosses into JavaScript faster than its columns would. */
  #read<Row>(query: string, ...parameters: unknown[]): Row[] {
    const statement = this.#statements.get(query) ?? this.#db.prepare(query).pluck();
    this.#statements.set(query, statement);
    return JSON.parse(`[${statement.all(...parameters).join()}]`);
  }

  tick(): number {
    return this.#read<number>("select tick from world")[0] ?? 0;
  }

  entriesAfter(id: number): Entry[] {
    return entriesAfter(this.#db, id);
  }

  liveDeaths(): StoredDeath[] {
    return this.#records.deaths("live = 1");
  }

  allDeaths(): StoredDeath[] {
    return this.#records.deaths();
  }

  gravestones(): StoredGravestone[] {
    return this.#records.gravestones();
  }

  stacks(): StoredStack[] {
    return this.#records.stacks();
  }

  /** What the audit log says that a full ground destroyed. */
  lostToFullGround(): Units[] {
    return this.#read<Units[]>("select details -> 'items' from audit where action = 'GROUND_FULL'").flat();
  }

  staffAuditRows(): number {
    // A command has a further row under each other player whom it touched.
    const query = "select count(*) from audit where action like 'staff.%' and details ->> 'mainPlayerId' is null";
    return this.#read<number>(query)[0] ?? 0;
  }

  close(): void {
    this.#db.close();
  }
}
