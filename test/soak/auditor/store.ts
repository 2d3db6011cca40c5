// The world's file, read with plain SQL on a connection of the auditor's own.
import Database from "better-sqlite3";
import type { Units } from "./tally.ts";

export type Entry = [
  id: number,
  itemId: string,
  quantity: number,
  fromKind: string,
  fromId: string,
  toKind: string,
  toId: string,
  deathId: string | null,
];

export interface StoredDeath {
  deathId: string;
  playerId: string;
  respawned: boolean;
  carried: Units[];
  fates: (Units & { fate: string })[];
  lock: { held: Units[]; heldKept: Units[]; clearedTick: number | null } | null;
}

export interface StoredStack extends Units {
  serial: number;
  despawnTick: number;
  protectionTick: number | null;
  lots: { quantity: number; deathId?: string }[];
}

export interface StoredGravestone {
  gravestoneId: string;
  deathId: string;
  expiresAtTick: number;
  items: Units[];
}

const DEATH = `select '{"deathId":' || json_quote(death_id) || ',"playerId":' || json_quote(player_id)
  || ',"respawned":' || iif(respawned_tick is null, 'false', 'true')
  || ',"carried":' || carried || ',"fates":' || fates || ',"lock":' || coalesce(lock, 'null') || '}' from deaths`;

export class Store {
  readonly #db: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();

  constructor(file: string) {
    this.#db = new Database(file, { readonly: true });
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
    const columns = "id, item_id, quantity, from_kind, from_id, to_kind, to_id, death_id";
    return this.#read(`select json_array(${columns}) from ledger where id > ? order by id`, id);
  }

  liveDeaths(): StoredDeath[] {
    return this.#read(`${DEATH} where live = 1`);
  }

  allDeaths(): StoredDeath[] {
    return this.#read(DEATH);
  }

  gravestones(): StoredGravestone[] {
    return this.#read(`select json_object('gravestoneId', gravestone_id, 'deathId', death_id,
      'expiresAtTick', expires_at_tick, 'items', json(items)) from gravestones where removed_tick is null`);
  }

  stacks(): StoredStack[] {
    return this.#read(`select json_object('serial', serial, 'itemId', item_id, 'quantity', quantity,
      'despawnTick', despawn_tick, 'protectionTick', loot_protection_tick, 'lots', json(lots)) from ground_stacks`);
  }

  /** What the audit log says that a full ground destroyed. */
  lostToFullGround(): Units[] {
    return this.#read<Units[]>("select details -> 'items' from audit where action = 'GROUND_FULL'").flat();
  }

  staffAuditRows(): number {
    return this.#read<number>("select count(*) from audit where action like 'staff.%'")[0] ?? 0;
  }

  close(): void {
    this.#db.close();
  }
}
