import type { Spot } from "@sexton/protocol";
import { type Db, perConnection } from "@sexton/sqlite";
import type { Statement } from "better-sqlite3";

const TILES_A_ROW = 2 ** 15;
/** How many stacks it may list beyond twice those that lay there when it was last built. */
const SLACK_STACKS = 65_536;

/**
 * Finds stacks by their tile, for one reader. An index in the file would cost every tick a page for each tile that it
 * touches. This one only has to read the stacks that are new, since a stack never moves and serials only rise.
 */
class TileIndex {
  readonly #after: Statement<[number], [serials: string, tiles: string, last: number | null]>;
  #serials: number[] = [];
  #tiles: number[] = [];
  #lastSerial = 0;
  #mostStacks = 0;

  constructor({ $client }: Db) {
    // As JSON, which crosses into JavaScript far faster than rows do.
    this.#after = $client.prepare(
      `select json_group_array(serial), json_group_array(tile_x * ${TILES_A_ROW} + tile_z), max(serial)
       from ground_stacks where serial > ?`,
    );
    this.#after.raw();
  }

  /** Every stack on that tile, and perhaps some that have gone, or lie on another layer or tile. */
  serialsNear({ x, z }: Spot): number[] {
    this.#catchUp();
    const tile = x * TILES_A_ROW + z;
    const found: number[] = [];
    for (let at = this.#tiles.indexOf(tile); at >= 0; at = this.#tiles.indexOf(tile, at + 1))
      found.push(this.#serials[at] ?? 0);
    return found;
  }

  #catchUp(): void {
    const afresh = this.#serials.length >= this.#mostStacks;
    if (afresh) [this.#serials, this.#tiles, this.#lastSerial] = [[], [], 0];
    const [serials, tiles, last] = this.#after.get(this.#lastSerial) ?? ["[]", "[]", null];
    for (const serial of JSON.parse(serials)) this.#serials.push(serial);
    for (const tile of JSON.parse(tiles)) this.#tiles.push(tile);
    this.#lastSerial = last ?? this.#lastSerial;
    if (afresh) this.#mostStacks = 2 * this.#serials.length + SLACK_STACKS;
  }
}

export const tileIndexOf = perConnection((db) => new TileIndex(db));
