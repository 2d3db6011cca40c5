// The ledger's blocks, decoded from what docs/storage.md says of them. Nothing here comes from the product.
import { crc32, inflateRawSync } from "node:zlib";
import type Database from "better-sqlite3";

/** An entry from an account to itself moves nothing: it rearranges slots, or with an `instanceId` updates its data. */
export interface Entry {
  id: number;
  tick: number;
  itemId: string;
  quantity: number;
  fromKind: string;
  fromId: string;
  toKind: string;
  toId: string;
  deathId: string | null;
  instanceId: string | null;
  data: unknown;
  copyOf: string | null;
  reason: string;
  transaction: number | null;
  /** On a reclaim: the transaction of the restore. */
  undoes: number | null;
}

const COLUMNS =
  "shapes shape id tick time item quantity transaction player death gravestone ground x z slot instance data rare";
const [HAS_TRANSACTION, HAS_DEATH, HAS_INSTANCE, HAS_DATA, HAS_RARE] = [2, 4, 64, 128, 256];
const SERIAL_COLUMNS: Record<string, string> = {
  lock: "death",
  kept: "death",
  gravestone: "gravestone",
  ground: "ground",
};

type Shape = [
  flags: number,
  fromKind: string,
  fromId: string | null,
  toKind: string,
  toId: string | null,
  reason: string,
];

export class Bytes {
  #left: Buffer;
  #running = 0n;

  constructor(bytes: Buffer) {
    this.#left = bytes;
  }

  get isEmpty(): boolean {
    return this.#left.length === 0;
  }

  take(length: number): Buffer {
    if (length > this.#left.length) throw new Error("A column of the ledger is too short");
    const taken = this.#left.subarray(0, length);
    this.#left = this.#left.subarray(length);
    return taken;
  }

  #varint(): bigint {
    const bytes = this.take(this.#left.findIndex((byte) => byte < 128) + 1 || Number.POSITIVE_INFINITY);
    return bytes.reduceRight((value, byte) => (value << 7n) | BigInt(byte & 127), 0n);
  }

  uint(): number {
    return Number(this.#varint());
  }

  delta(): number {
    const zigzag = this.#varint();
    this.#running += (zigzag >> 1n) ^ -(zigzag & 1n);
    return Number(this.#running);
  }

  text(): string {
    return this.take(this.uint()).toString();
  }
}

function decode(stored: Buffer, label: string, nameOf: (id: number) => string): Entry[] {
  const deflated = stored.subarray(4);
  if (stored.readUInt32LE(0) !== crc32(Buffer.concat([Buffer.from(label), deflated])))
    throw new Error(`The checksum of ${label} is wrong`);
  const body = new Bytes(inflateRawSync(deflated));
  const sized = COLUMNS.split(" ").map((name) => [name, body.uint()] as const);
  const columns = new Map(sized.map(([name, length]) => [name, new Bytes(body.take(length))]));
  const column = (name: string) => columns.get(name) as Bytes;
  const account = (kind: string, id: string | null) => {
    if (id !== null) return id;
    const serials = SERIAL_COLUMNS[kind];
    return serials ? `${serials}_${column(serials).delta()}` : nameOf(column("player").delta());
  };

  const shapes: Shape[] = [];
  while (!column("shapes").isEmpty) shapes.push(JSON.parse(column("shapes").text()));
  const entries: Entry[] = [];
  while (!column("shape").isEmpty) {
    const [flags, fromKind, fromId, toKind, toId, reason] = shapes[column("shape").uint()] as Shape;
    const id = column("id").delta();
    const rare = flags & HAS_RARE ? JSON.parse(column("rare").text()) : {};
    entries.push({
      id,
      tick: column("tick").delta(),
      itemId: nameOf(column("item").uint()),
      quantity: column("quantity").uint(),
      fromKind,
      fromId: account(fromKind, fromId),
      toKind,
      toId: account(toKind, toId),
      deathId: flags & HAS_DEATH ? `death_${column("death").delta()}` : null,
      instanceId: flags & HAS_INSTANCE ? column("instance").text() : null,
      data: flags & HAS_DATA ? JSON.parse(column("data").text()) : null,
      copyOf: rare.copyOf ?? null,
      reason,
      transaction: flags & HAS_TRANSACTION ? id - column("transaction").uint() : null,
      undoes: rare.undoes ?? null,
    });
  }
  return entries;
}

/** Oldest first. */
export function entriesAfter(file: Database.Database, id: number): Entry[] {
  const selectName = file.prepare<[number], string>("select name from names where id = ?").pluck();
  const names = new Map<number, string>();
  const nameOf = (number: number) => {
    const name = names.get(number) ?? selectName.get(number);
    if (name === undefined) throw new Error(`Name ${number} is missing`);
    names.set(number, name);
    return name;
  };
  const read = (series: string, after: number) =>
    file
      .prepare<[number], [number, number, number, Buffer]>(
        `select number, first_entry, last_entry, entries from ledger_${series} where last_entry > ?`,
      )
      .raw()
      .all(after)
      .flatMap(([number, first, last, stored]) =>
        decode(stored, `${series} ledger block ${number} (entries ${first} to ${last})`, nameOf),
      )
      .filter((entry) => entry.id > after);
  return file.transaction(() => {
    const pruned = Number(file.prepare("select pruned_through_entry from world").pluck().get());
    return [...read("ordinary", Math.max(id, pruned)), ...read("permanent", id)].sort((a, b) => a.id - b.id);
  })();
}
