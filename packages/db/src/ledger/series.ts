// One table of blocks, with what was lately read from it.
import { crc32 } from "node:zlib";
import { DamagedBlock, type Db, ifRolledBack, perConnection, prepareInsert } from "@sexton/sqlite";
import { desc, eq, gte, lt, lte, sql } from "drizzle-orm";
import { ledgerOrdinary, ledgerPermanent } from "../schema/index.ts";
import { packRows, unpackRows } from "./block-format.ts";
import { type BlockKeys, keysOfRows } from "./keys.ts";
import type { Row } from "./rows.ts";

/** The newest block is written again with each tick's entries until it has this weight. It then never changes. */
export const FULL_WEIGHT = 1024;
/** About 3 MB. */
const CACHED_WEIGHT = 16 * 1024;
/** More than the blocks that have no index yet. */
const CACHED_KEYS = 64;

/** An entry weighs 1, and more with data, so that no block grows large. */
export const weightOf = (row: Row): number => 1 + (row.data.length >> 6);

export interface Head {
  number: number;
  firstEntry: number;
  lastEntry: number;
}

export interface Block extends Head {
  rows: readonly Row[];
  weight: number;
}

/** The numbers of the oldest and the newest block. */
export interface Extent {
  first: number;
  last: number;
}

export class Series {
  readonly db: Db;
  readonly permanent: boolean;
  readonly name: string;
  readonly #statements: ReturnType<typeof prepare>;
  /** Oldest read first. */
  readonly #blocks = new Map<number, Block>();
  readonly #keys = new Map<number, BlockKeys>();
  #cachedWeight = 0;
  #lastRead: Block | undefined;
  #lastWritten: Block | undefined;

  constructor(db: Db, permanent: boolean) {
    this.db = db;
    this.permanent = permanent;
    this.name = permanent ? "permanent" : "ordinary";
    this.#statements = prepare(db, permanent ? ledgerPermanent : ledgerOrdinary);
  }

  extent(): Extent | undefined {
    const { first = null, last = null } = this.#statements.extent.get() ?? {};
    return first === null || last === null ? undefined : { first, last };
  }

  /** The lowest number that a block has, from this one up. */
  firstFrom(number: number): number | undefined {
    return this.#statements.firstFrom.get({ number })?.number;
  }

  head(number: number): Head {
    return this.#checked(number, this.#statements.head.get({ number }));
  }

  /** The last block to start at or before an entry. */
  headAt(entry: number): Head | undefined {
    const stored = this.#statements.headAt.get({ entry });
    return stored && this.#checked(stored.number, stored);
  }

  /** Unpacks a block from the file, whatever is cached. */
  unpack(number: number): Block {
    const { rows, ...head } = this.pick(number);
    return toBlock(head, rows);
  }

  /** Only the rows that are wanted, which is much quicker than all of them. */
  pick(number: number, wanted?: (row: Row) => boolean): Head & { rows: Row[] } {
    const { firstEntry, lastEntry, entries } = this.#checked(number, this.#statements.block.get({ number }));
    const head = { number, firstEntry, lastEntry };
    return { ...head, rows: unpackRows(entries, this.#label(head), wanted) };
  }

  /** For reading blocks in turn, which would only churn the cache. */
  read(number: number): Block {
    const known = [this.#blocks.get(number), this.#lastWritten, this.#lastRead];
    this.#lastRead = known.find((block) => block?.number === number && this.#isCurrent(block)) ?? this.unpack(number);
    return this.#lastRead;
  }

  /** For searches that come back to the same blocks. */
  readAndKeep(number: number): Block {
    const block = this.read(number);
    this.#evict(number);
    this.#blocks.set(number, block);
    this.#cachedWeight += block.weight;
    for (const oldest of this.#blocks.keys()) {
      if (this.#cachedWeight <= CACHED_WEIGHT) break;
      this.#evict(oldest);
    }
    return block;
  }

  /** Not for the newest block, which may still grow. */
  keys(number: number): BlockKeys {
    return this.#keys.get(number) ?? this.#keepKeys(this.read(number));
  }

  /** Adds or replaces a block. Call inside `writeTogether`. */
  write(number: number, rows: readonly Row[]): void {
    ifRolledBack(this.db, this.forget);
    const head = { number, firstEntry: rows[0]?.id ?? 0, lastEntry: rows.at(-1)?.id ?? 0 };
    const label = this.#label(head);
    this.#statements.save([{ ...head, checksum: crc32(label), entries: packRows(rows, label) }]);
    this.#lastWritten = toBlock(head, rows);
    // The span's index will need them, and this saves unpacking the block again.
    if (this.#lastWritten.weight >= FULL_WEIGHT) this.#keepKeys(this.#lastWritten);
  }

  deleteBefore(number: number): void {
    this.#statements.deleteBefore.run({ number });
  }

  /** The next read of any block is from the file. */
  forgetRows(): void {
    this.#blocks.clear();
    this.#cachedWeight = 0;
    this.#lastRead = undefined;
    this.#lastWritten = undefined;
  }

  readonly forget = (): void => {
    this.forgetRows();
    this.#keys.clear();
  };

  #label({ number, firstEntry, lastEntry }: Head): string {
    return `${this.name} ledger block ${number} (entries ${firstEntry} to ${lastEntry})`;
  }

  #checked<Stored extends Head & { checksum: number }>(number: number, stored: Stored | undefined): Stored {
    if (!stored) throw new DamagedBlock(`${this.name} ledger block ${number} is missing`);
    if (stored.checksum !== crc32(this.#label(stored)))
      throw new DamagedBlock(`${this.#label(stored)} fails its checksum`);
    return stored;
  }

  #isCurrent(block: Block): boolean {
    return block.weight >= FULL_WEIGHT || block.lastEntry === this.head(block.number).lastEntry;
  }

  #evict(number: number): void {
    this.#cachedWeight -= this.#blocks.get(number)?.weight ?? 0;
    this.#blocks.delete(number);
  }

  #keepKeys({ number, rows }: Block): BlockKeys {
    const keys = keysOfRows(rows);
    this.#keys.set(number, keys);
    if (this.#keys.size > CACHED_KEYS) this.#keys.delete(Math.min(...this.#keys.keys()));
    return keys;
  }
}

function toBlock(head: Head, rows: readonly Row[]): Block {
  return { ...head, rows, weight: rows.reduce((sum, row) => sum + weightOf(row), 0) };
}

function prepare(db: Db, table: typeof ledgerOrdinary) {
  const { number, firstEntry, lastEntry, checksum } = table;
  const heads = () => db.select({ number, firstEntry, lastEntry, checksum }).from(table);
  const given = sql.placeholder("number");
  // SQLite finds a lone min() or max() at the edge of the table, and scans it for the two together.
  const edge = (end: "min" | "max") => sql<number | null>`(select ${sql.raw(end)}(number) from ${table})`;
  return {
    extent: db
      .select({ first: edge("min"), last: edge("max") })
      .from(sql`(select 1)`)
      .prepare(),
    firstFrom: heads().where(gte(number, given)).orderBy(number).prepare(),
    head: heads().where(eq(number, given)).prepare(),
    headAt: heads()
      .where(lte(firstEntry, sql.placeholder("entry")))
      .orderBy(desc(firstEntry))
      .prepare(),
    block: db.select().from(table).where(eq(number, given)).prepare(),
    save: prepareInsert(db, table, { onConflict: { key: number, update: ["lastEntry", "checksum", "entries"] } }),
    deleteBefore: db.delete(table).where(lt(number, given)).prepare(),
  };
}

export const seriesOf = perConnection((db) => ({ ordinary: new Series(db, false), permanent: new Series(db, true) }));
