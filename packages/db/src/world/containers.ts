// Banks and other containers. They are stored with their tick, so unlike the rest of the holdings they never lag.
import { containerOf, type Holdings, heldAt, isContainerKind, type SlottedParcel, type SlotWrite } from "@sexton/sim";
import { type Db, perConnection, prepareInsert } from "@sexton/sqlite";
import { and, count, eq, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { type Names, namesOf } from "../names/names.ts";
import { containerSlots, names as nameRows, players } from "../schema/index.ts";

/** A bank is read by the hundred rows, which is too many for Drizzle's decoding. */
type SlotRow = [
  container: number,
  slot: number,
  arrival: number,
  item: number,
  quantity: number,
  stacked: 0 | 1,
  instanceId: string | null,
  data: string | null,
];

const statements = perConnection((db) => {
  const { player, container, slot, arrival, item, quantity, stacked, instanceId, data } = containerSlots;
  const [ofPlayer, ofContainer] = [eq(player, sql.placeholder("player")), eq(container, sql.placeholder("container"))];
  const select = (condition: SQL | undefined, ...order: SQLiteColumn[]) => {
    const columns = { container, slot, arrival, item, quantity, stacked, instanceId, data };
    const query = db
      .select(columns)
      .from(containerSlots)
      .where(condition)
      .orderBy(...order);
    return db.$client.prepare<number[], SlotRow>(query.toSQL().sql).raw();
  };
  return {
    all: select(ofPlayer, container, arrival),
    one: select(and(ofPlayer, ofContainer), slot),
    notInMemory: db
      .select({ entries: count() })
      .from(
        db
          .select({ slot })
          .from(players)
          .innerJoin(nameRows, eq(nameRows.name, players.playerId))
          .innerJoin(containerSlots, eq(player, nameRows.id))
          .where(
            sql`${players.playerId} in (select value from json_each(${sql.placeholder("ids")})) and not ${players.live}`,
          )
          .limit(sql.placeholder("most"))
          .as("entries"),
      )
      .prepare(),
    fill: prepareInsert(db, containerSlots, {
      onConflict: {
        key: [player, container, slot],
        update: ["arrival", "item", "quantity", "stacked", "instanceId", "data"],
      },
    }),
    empty: db
      .delete(containerSlots)
      .where(and(ofPlayer, ofContainer, eq(slot, sql.placeholder("slot"))))
      .prepare(),
  };
});

/** Stores what each slot that a tick wrote to holds at its end. */
export function saveContainers(db: Db, writes: readonly SlotWrite[]): void {
  const { fill, empty } = statements(db);
  const names = namesOf(db);
  const filled = new Map<SlottedParcel, typeof containerSlots.$inferInsert>();
  for (const { player: owner, kind, slot } of writes) {
    if (!isContainerKind(kind)) continue;
    const [player, container] = [names.intern(owner.playerId), names.intern(containerOf(kind))];
    const held = heldAt(owner.holdings, kind, slot);
    if (!held) {
      empty.run({ player, container, slot });
      continue;
    }
    const { arrival = 0, quantity, stacked, instanceId } = held;
    const [item, data] = [names.intern(held.itemId), held.data && JSON.stringify(held.data)];
    filled.set(held, { player, container, slot, arrival, item, quantity, stacked, instanceId, data });
  }
  fill([...filled.values()]);
}

/** Undefined if none holds anything. */
export function readContainers(db: Db, playerId: string): Holdings["containers"] {
  const names = namesOf(db);
  const byName = new Map<string, SlottedParcel[]>();
  for (const row of statements(db).all.all(names.find(playerId) ?? 0)) {
    const name = names.nameOf(row[0]);
    const entries = byName.get(name) ?? [];
    if (entries.push(toEntry(names, row)) === 1) byName.set(name, entries);
  }
  return byName.size > 0 ? Object.fromEntries(byName) : undefined;
}

/** How many entries, up to `most`, a tick would load for those of these players who aren't in the worker's memory. */
export function countEntriesToRecall(db: Db, playerIds: readonly string[], most: number): number {
  return statements(db).notInMemory.get({ ids: JSON.stringify(playerIds), most })?.entries ?? 0;
}

/** By slot. */
export function readContainer(db: Db, playerId: string, container: string): SlottedParcel[] {
  const names = namesOf(db);
  const rows = statements(db).one.all(names.find(playerId) ?? 0, names.find(container) ?? 0);
  return rows.map((row) => toEntry(names, row));
}

function toEntry(names: Names, [, slot, arrival, item, quantity, isStacked, instanceId, data]: SlotRow): SlottedParcel {
  const [itemId, stacked] = [names.nameOf(item), isStacked === 1];
  return instanceId === null
    ? { itemId, quantity, stacked, arrival, slot }
    : { itemId, quantity, stacked, instanceId, data: JSON.parse(data ?? "null"), arrival, slot };
}
