// Ground stacks are read by the ten thousand, so their rows skip Drizzle's decoding, which takes longer than the query.
import { type GroundStack, groundEntityId } from "@sexton/sim";
import { and, eq, gt, inArray, type SQL, sql } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import { inPages, perConnection } from "../connection/statements.ts";
import { GROUND_SPANS, groundStacks } from "../schema/index.ts";

const PAGE_ROWS = 2000;

/** In the order of the table's columns. */
type StackRow = [
  serial: number,
  tileKey: string,
  x: number,
  y: number,
  z: number,
  itemId: string,
  quantity: number,
  stacked: 0 | 1,
  test: 0 | 1,
  despawnTick: number,
  droppedBy: string | null,
  lootProtectionTick: number | null,
  lots: string,
];

const statements = perConnection((db) => {
  const prepare = <Key>(condition: SQL | undefined, limit = "") => {
    const query = db.select().from(groundStacks).where(condition).orderBy(groundStacks.serial);
    return db.$client.prepare<[Key], StackRow>(query.toSQL().sql + limit).raw();
  };
  const key = sql.placeholder("key");
  return {
    onTile: prepare<string>(and(inArray(groundStacks.span, GROUND_SPANS), eq(groundStacks.tileKey, key))),
    after: prepare<number>(gt(groundStacks.serial, key), ` limit ${PAGE_ROWS}`),
  };
});

/** Spelt out in the simulation's own field order, so that V8 gives loaded and new stacks one shape. */
function toGroundStack(row: StackRow): GroundStack {
  const [serial, tileKey, x, y, z, itemId, quantity, stacked, test, despawnTick, droppedBy, lootProtectionTick, lots] =
    row;
  return {
    entityId: groundEntityId(serial),
    serial,
    itemId,
    quantity,
    stacked: stacked === 1,
    test: test === 1,
    tileKey,
    position: { x, y, z },
    lots: JSON.parse(lots),
    despawnTick,
    droppedBy,
    lootProtectionTick,
  };
}

/** Every stack on a tile, oldest first, protected and test ones included. */
export function readPile(db: Db, tileKey: string): GroundStack[] {
  return statements(db).onTile.all(tileKey).map(toGroundStack);
}

export function allGroundStacks(db: Db): Generator<GroundStack> {
  return inPages((last) =>
    statements(db)
      .after.all(last?.serial ?? 0)
      .map(toGroundStack),
  );
}
