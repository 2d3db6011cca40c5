import { crc32 } from "node:zlib";
import { DamagedBlock, type Db, ifRolledBack, perConnection } from "@sexton/sqlite";
import { eq, max, sql } from "drizzle-orm";
import { names } from "../schema/index.ts";

/** Well above the names that a world uses at one time, so that starting the cache afresh is rare. */
const MOST_CACHED = 100_000;

export const checksumOfName = (id: number, name: string): number => crc32(`${id} ${name}`);

/** The numbers, from 1, that stand for text which recurs. An id that is used once, such as a death's, is not a name. */
export class Names {
  readonly #db: Db;
  readonly #statements: ReturnType<typeof prepare>;
  readonly #ids = new Map<string, number>();
  readonly #names = new Map<number, string>();
  #idsOfPlayers = new WeakMap<object, number>();

  constructor(db: Db) {
    this.#db = db;
    this.#statements = prepare(db);
  }

  /** Gives a new name its number. Call inside `writeTogether`. */
  intern(name: string): number {
    return this.find(name) ?? this.#add(name);
  }

  /** For a record that lasts many ticks. Finding it by identity is quicker than comparing long ids as text. */
  internPlayer(player: { readonly playerId: string }): number {
    const known = this.#idsOfPlayers.get(player);
    if (known !== undefined) return known;
    const id = this.intern(player.playerId);
    this.#idsOfPlayers.set(player, id);
    return id;
  }

  /** Undefined for text that nothing stored has used. */
  find(name: string): number | undefined {
    const known = this.#ids.get(name);
    if (known !== undefined) return known;
    const row = this.#statements.byName.get({ name });
    return row && this.#remember(row).id;
  }

  nameOf(id: number): string {
    const known = this.#names.get(id);
    if (known !== undefined) return known;
    const row = this.#statements.byId.get({ id });
    if (!row) throw new DamagedBlock(`name ${id} is missing`);
    return this.#remember(row).name;
  }

  #add(name: string): number {
    ifRolledBack(this.#db, this.#forget);
    const id = (this.#statements.last.get()?.id ?? 0) + 1;
    const row = { id, name, checksum: checksumOfName(id, name) };
    this.#statements.insert.run(row);
    return this.#remember(row).id;
  }

  #remember(row: typeof names.$inferSelect) {
    if (row.checksum !== checksumOfName(row.id, row.name)) throw new DamagedBlock(`name ${row.id} fails its checksum`);
    if (this.#ids.size >= MOST_CACHED) this.#forget();
    this.#ids.set(row.name, row.id);
    this.#names.set(row.id, row.name);
    return row;
  }

  readonly #forget = (): void => {
    this.#ids.clear();
    this.#names.clear();
    this.#idsOfPlayers = new WeakMap();
  };
}

function prepare(db: Db) {
  const [id, name, checksum] = [sql.placeholder("id"), sql.placeholder("name"), sql.placeholder("checksum")];
  return {
    byName: db.select().from(names).where(eq(names.name, name)).prepare(),
    byId: db.select().from(names).where(eq(names.id, id)).prepare(),
    last: db
      .select({ id: max(names.id) })
      .from(names)
      .prepare(),
    insert: db.insert(names).values({ id, name, checksum }).prepare(),
  };
}

export const namesOf = perConnection((db) => new Names(db));
