// Ground stacks come and go by the ten thousand, so their rows skip Drizzle's decoding, which takes longer than the query.
import { parseTileKey, tileKeyOf } from "@sexton/protocol";
import { type GroundStack, groundEntityId, groundSerial, positionAt } from "@sexton/sim";
import { type Db, inPages, perConnection, prepareDelete, prepareInsert, readTogether } from "@sexton/sqlite";
import { gt, type SQL, sql } from "drizzle-orm";
import { type Names, namesOf } from "../names/names.ts";
import { groundStacks } from "../schema/index.ts";
import { deathIdOf, deathNumberOf } from "./ids.ts";
import { tileIndexOf } from "./tile-index.ts";

const PAGE_ROWS = 2000;

/** In the order of the table's columns. */
type StackRow = [
  serial: number,
  tileX: number,
  tileZ: number,
  y: number,
  layer: string | null,
  item: number,
  quantity: number,
  stacked: 0 | 1,
  test: 0 | 1,
  despawnTick: number,
  droppedBy: number | null,
  lootProtectionTick: number | null,
  death: number | null,
  extras: string | null,
];

const statements = perConnection((db) => {
  const prepare = <Key>(condition: SQL, limit = "") => {
    const query = db.select().from(groundStacks).where(condition).orderBy(groundStacks.serial);
    return db.$client.prepare<[Key], StackRow>(query.toSQL().sql + limit).raw();
  };
  const key = sql.placeholder("key");
  return {
    among: prepare<string>(sql`${groundStacks.serial} in (select value from json_each(${key}))`),
    after: prepare<number>(gt(groundStacks.serial, key), ` limit ${PAGE_ROWS}`),
    save: prepareInsert(db, groundStacks, {
      onConflict: {
        key: groundStacks.serial,
        update: ["quantity", "despawnTick", "lootProtectionTick", "death", "extras"],
      },
    }),
    drop: prepareDelete(db, groundStacks.serial),
  };
});

export function stackRow(names: Names, stack: Omit<GroundStack, "entityId" | "tileKey">) {
  const { position, lots, droppedBy } = stack;
  const deathId = lots.find((lot) => lot.deathId !== undefined)?.deathId;
  return {
    serial: stack.serial,
    tileX: Math.floor(position.x),
    tileZ: Math.floor(position.z),
    y: position.y,
    layer: position.layer,
    item: names.intern(stack.itemId),
    quantity: stack.quantity,
    stacked: stack.stacked,
    test: stack.test,
    despawnTick: stack.despawnTick,
    droppedBy: droppedBy === null ? null : names.intern(droppedBy),
    lootProtectionTick: stack.lootProtectionTick,
    death: deathId === undefined ? null : deathNumberOf(deathId),
    extras: extrasOf(stack),
  };
}

function extrasOf({
  lots,
  quantity,
  instanceId,
  data,
}: Pick<GroundStack, "lots" | "quantity" | "instanceId" | "data">) {
  const isOneLot = lots.length === 1 && lots[0]?.quantity === quantity;
  if (isOneLot && instanceId === undefined) return null;
  return JSON.stringify({ lots: isOneLot ? undefined : lots, instanceId, data });
}

export function saveStacks(db: Db, changed: Iterable<GroundStack>): void {
  const { save, drop } = statements(db);
  const names = namesOf(db);
  const lying = [];
  const gone = [];
  for (const stack of changed) {
    if (stack.quantity > 0) lying.push(stackRow(names, stack));
    else gone.push(stack.serial);
  }
  drop(gone);
  save(lying);
}

/** Spelt out in the simulation's own field order, so that V8 gives loaded and new stacks one shape. */
function toGroundStack(names: Names, row: StackRow): GroundStack {
  const [serial, x, z, y, layer, item, quantity, stacked, test, despawnTick, droppedBy, protectionTick, death, extras] =
    row;
  const position = positionAt(x + 0.5, y, z + 0.5, layer);
  const stack: GroundStack = {
    entityId: groundEntityId(serial),
    serial,
    itemId: names.nameOf(item),
    quantity,
    stacked: stacked === 1,
    test: test === 1,
    tileKey: tileKeyOf(position),
    position,
    lots: [death === null ? { quantity } : { quantity, deathId: deathIdOf(death) }],
    despawnTick,
    droppedBy: droppedBy === null ? null : names.nameOf(droppedBy),
    lootProtectionTick: protectionTick,
  };
  return extras === null ? stack : Object.assign(stack, JSON.parse(extras));
}

function readAmong(db: Db, serials: number[]): GroundStack[] {
  const rows = statements(db).among.all(JSON.stringify(serials));
  return rows.map((row) => toGroundStack(namesOf(db), row));
}

/** Those of these that still lie on the ground, oldest first. */
export function readStacks(db: Db, entityIds: readonly string[]): GroundStack[] {
  return readAmong(db, entityIds.map(groundSerial));
}

/** Every stack on a tile, oldest first, protected and test ones included. */
export function readPile(db: Db, tileKey: string): GroundStack[] {
  const tile = parseTileKey(tileKey);
  if (!tile) return [];
  const candidates = readTogether(db, () => readAmong(db, tileIndexOf(db).serialsNear(tile)));
  return candidates.filter((stack) => stack.tileKey === tileKey);
}

export function allGroundStacks(db: Db): Generator<GroundStack> {
  const names = namesOf(db);
  return inPages((last) =>
    statements(db)
      .after.all(last?.serial ?? 0)
      .map((row) => toGroundStack(names, row)),
  );
}
