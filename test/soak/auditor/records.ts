// Deaths, gravestones and stacks, decoded from what docs/storage.md says of them. Nothing here comes from the product.
import { crc32 } from "node:zlib";
import type Database from "better-sqlite3";
import { Bytes } from "./ledger-blocks.ts";
import type { Units } from "./tally.ts";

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
  pausedAtTick: number | null;
  ownerOnline: 0 | 1;
  items: Units[];
}

const [HAS_LOCK, IS_CLEARED, HAS_WORN, HAS_OTHERS] = [1, 2, 4, 8];

function open(stored: Buffer, label: string): Bytes {
  const body = stored.subarray(4);
  if (stored.readUInt32LE(0) !== crc32(Buffer.concat([Buffer.from(label), body])))
    throw new Error(`The checksum of ${label} is wrong`);
  return new Bytes(body);
}

const listOf = <Item>(bytes: Bytes, read: () => Item): Item[] => Array.from({ length: bytes.uint() }, read);

function signed(bytes: Bytes): number {
  const zigzag = bytes.uint();
  return zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2;
}

export class Records {
  readonly #file: Database.Database;
  readonly #names = new Map<number, string>();

  constructor(file: Database.Database) {
    this.#file = file;
  }

  deaths(where = "true"): StoredDeath[] {
    const query = `select number, player, tick, respawned_tick, contents from deaths where ${where}`;
    const rows = this.#rows<[number, number, number, number | null, Buffer]>(query);
    return rows.map(([number, player, tick, respawnedTick, contents]) => {
      const bytes = open(contents, `death_${number}`);
      const carried = this.#parcels(bytes).map((units) => ({ ...units, itemId: JSON.parse(units.itemId)[0] }));
      const fates = listOf(bytes, () => {
        const [fate, cause, by] = [bytes.uint(), bytes.uint(), bytes.uint()].map((id) =>
          id ? this.#name(id) : undefined,
        );
        const end = { fate: String(fate), cause, by, tick: tick + signed(bytes) };
        return this.#parcels(bytes).map((units) => ({ ...units, ...end }));
      }).flat();
      const [playerId, respawned] = [this.#name(player), respawnedTick !== null];
      return { deathId: `death_${number}`, playerId, respawned, carried, fates, lock: this.#lock(bytes, tick) };
    });
  }

  gravestones(): StoredGravestone[] {
    const rows = this.#rows<[number, number, number, number | null, 0 | 1, Buffer | null]>(
      `select gravestones.number, death, expires_at_tick, paused_at_tick, online, items from gravestones
       cross join deaths on deaths.number = death join names on names.id = player join players on player_id = names.name
       where removed_tick is null`,
    );
    return rows.map(([number, death, expiresAtTick, pausedAtTick, ownerOnline, packed]) => {
      const gravestoneId = `gravestone_${number}`;
      const items = packed ? this.#parcels(open(packed, gravestoneId)) : [];
      return { gravestoneId, deathId: `death_${death}`, expiresAtTick, pausedAtTick, ownerOnline, items };
    });
  }

  stacks(): StoredStack[] {
    const rows = this.#rows<[number, number, number, number, number | null, number | null, string | null]>(
      "select serial, item, quantity, despawn_tick, loot_protection_tick, death, extras from ground_stacks",
    );
    return rows.map(([serial, item, quantity, despawnTick, protectionTick, death, extras]) => {
      const lots = [{ quantity, deathId: death === null ? undefined : `death_${death}` }];
      const stack = { serial, itemId: this.#name(item), quantity, despawnTick, protectionTick, lots };
      return extras === null ? stack : { ...stack, ...JSON.parse(extras) };
    });
  }

  #lock(bytes: Bytes, tick: number): StoredDeath["lock"] {
    const flags = bytes.uint();
    if (!(flags & HAS_LOCK)) return null;
    const [items, keptItems, held = [], heldKept = []] = [0, 1, 2, 3].map(() => this.#parcels(bytes));
    const clearedTick = flags & IS_CLEARED ? tick + signed(bytes) : null;
    if (flags & HAS_WORN) listOf(bytes, () => [bytes.uint(), this.#parcel(bytes)]);
    return { items, keptItems, held, heldKept, clearedTick, ...(flags & HAS_OTHERS ? JSON.parse(bytes.text()) : {}) };
  }

  #parcels(bytes: Bytes): Units[] {
    return listOf(bytes, () => this.#parcel(bytes));
  }

  #parcel(bytes: Bytes): Units {
    const head = bytes.uint();
    const units = { itemId: this.#name(Math.floor(head / 4)), quantity: bytes.uint() };
    return head % 2 ? { ...units, ...JSON.parse(bytes.text()) } : units;
  }

  #rows<Row>(query: string): Row[] {
    return this.#file.prepare<[], Row>(query).raw().all();
  }

  #name(id: number): string {
    const name = this.#names.get(id) ?? this.#rows<[string]>(`select name from names where id = ${id}`)[0]?.[0];
    if (name === undefined) throw new Error(`Name ${id} is missing`);
    this.#names.set(id, name);
    return name;
  }
}
