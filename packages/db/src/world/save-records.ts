import type { Changes, World } from "@sexton/sim";
import { sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Db } from "../connection/connect.ts";
import { prepareInsert } from "../connection/insert.ts";
import { perConnection } from "../connection/statements.ts";
import { deaths, gravestones, groundStacks, nodes, players, positions } from "../schema/index.ts";
import { deathRow, gravestoneRow, nodeRow, playerRow, positionRow, stackRow } from "./rows.ts";

const statements = perConnection((db) => ({
  players: prepareInsert(db, players, {
    except: ["serial"],
    onConflict: {
      key: players.playerId,
      update: [
        "name",
        "online",
        "live",
        "x",
        "y",
        "z",
        "deathId",
        "respawnTick",
        "lastDeathTick",
        "duelOpponentId",
        "changedAtMs",
      ],
    },
  }),
  positions: prepareInsert(db, positions, { onConflict: { key: positions.playerId, update: ["x", "y", "z"] } }),
  dropPositions: prepareDelete(db, positions, positions.playerId),
  deaths: prepareInsert(db, deaths, {
    except: ["serial"],
    onConflict: {
      key: deaths.deathId,
      update: ["live", "lockOpen", "respawnedTick", "gravestoneId", "groundItemIds", "fates", "lock"],
    },
  }),
  gravestones: prepareInsert(db, gravestones, {
    onConflict: {
      key: gravestones.gravestoneId,
      update: ["warningTick", "expiresAtTick", "removedTick", "removalCause", "items"],
    },
  }),
  stacks: prepareInsert(db, groundStacks, {
    onConflict: { key: groundStacks.serial, update: ["quantity", "despawnTick", "lootProtectionTick", "lots"] },
  }),
  dropStacks: prepareDelete(db, groundStacks, groundStacks.serial),
  nodes: prepareInsert(db, nodes, { onConflict: { key: nodes.nodeId, update: ["depletedAtTick", "respawnTick"] } }),
}));

function prepareDelete(db: Db, table: SQLiteTable, key: SQLiteColumn) {
  const statement = db
    .delete(table)
    .where(sql`${key} in (select value from json_each(${sql.placeholder("keys")}))`)
    .prepare();
  return (keys: (string | number)[]): void => {
    if (keys.length > 0) statement.run({ keys: JSON.stringify(keys) });
  };
}

/** Writes the records that a tick changed, all but the holdings, which are phase two's. */
export function saveRecords(db: Db, world: World, changed: Changes): void {
  const write = statements(db);
  write.players([...changed.players].map((player) => playerRow(player, world)));
  const placed = [...changed.players, ...[...changed.positions].filter((player) => !changed.players.has(player))];
  write.positions(placed.filter(({ online }) => online).map(positionRow));
  write.dropPositions(placed.filter(({ online }) => !online).map(({ playerId }) => playerId));

  write.deaths([...changed.deaths].map(deathRow));
  write.gravestones([...changed.gravestones].map(gravestoneRow));
  const stacks = [...changed.groundStacks];
  write.stacks(stacks.filter(({ quantity }) => quantity > 0).map(stackRow));
  write.dropStacks(stacks.filter(({ quantity }) => quantity === 0).map(({ serial }) => serial));
  write.nodes([...changed.nodes].map(nodeRow));
}
