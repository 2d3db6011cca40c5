import { type Changes, type GroundStack, hasOpenLock, isLiveDeath, type Player, type World } from "@sexton/sim";
import { eq, sql } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import { perConnection, prepareInsert } from "../connection/statements.ts";
import { deaths, gravestones, groundStacks, nodes, players, positions } from "../schema/index.ts";

const statements = perConnection((db) => ({
  player: prepareInsert(db, players, {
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
  position: prepareInsert(db, positions, { onConflict: { key: positions.playerId, update: ["x", "y", "z"] } }),
  dropPosition: db
    .delete(positions)
    .where(eq(positions.playerId, sql.placeholder("playerId")))
    .prepare(),
  death: prepareInsert(db, deaths, {
    except: ["serial"],
    onConflict: {
      key: deaths.deathId,
      update: ["live", "lockOpen", "respawnedTick", "gravestoneId", "groundItemIds", "fates", "lock"],
    },
  }),
  gravestone: prepareInsert(db, gravestones, {
    onConflict: {
      key: gravestones.gravestoneId,
      update: ["warningTick", "expiresAtTick", "removedTick", "removalCause", "items"],
    },
  }),
  stack: prepareInsert(db, groundStacks, {
    onConflict: { key: groundStacks.serial, update: ["quantity", "despawnTick", "lootProtectionTick", "lots"] },
  }),
  dropStacks: db
    .delete(groundStacks)
    .where(sql`${groundStacks.serial} in (select value from json_each(${sql.placeholder("serials")}))`)
    .prepare(),
  node: prepareInsert(db, nodes, { onConflict: { key: nodes.nodeId, update: ["depletedAtTick", "respawnTick"] } }),
}));

/** Writes the records that a tick changed, all but the holdings, which are phase two's. */
export function saveRecords(db: Db, world: World, changed: Changes): void {
  const write = statements(db);
  const savePosition = ({ playerId, position: { x, y, z } }: Player) => write.position({ playerId, x, y, z });

  for (const player of changed.positions) if (!changed.players.has(player)) savePosition(player);
  for (const player of changed.players) {
    const { playerId } = player;
    write.player({ ...player, ...player.position, live: world.players.has(playerId), changedAtMs: world.timeMs });
    if (player.online) savePosition(player);
    else write.dropPosition.run({ playerId });
  }
  for (const death of changed.deaths)
    write.death({ ...death, ...death.position, live: isLiveDeath(death), lockOpen: hasOpenLock(death) });
  for (const gravestone of changed.gravestones) write.gravestone({ ...gravestone, ...gravestone.position });
  saveGround(db, changed.groundStacks);
  for (const node of changed.nodes) write.node({ ...node, ...node.position });
}

/** A tick can change tens of thousands of stacks, so their rows are spelt out: spreading two objects is far slower. */
function saveGround(db: Db, stacks: Iterable<GroundStack>): void {
  const write = statements(db);
  const gone: number[] = [];
  for (const {
    serial,
    tileKey,
    position,
    itemId,
    quantity,
    stacked,
    test,
    despawnTick,
    droppedBy,
    lootProtectionTick,
    lots,
  } of stacks) {
    const { x, y, z } = position;
    if (quantity === 0) gone.push(serial);
    else
      write.stack({
        serial,
        tileKey,
        x,
        y,
        z,
        itemId,
        quantity,
        stacked,
        test,
        despawnTick,
        droppedBy,
        lootProtectionTick,
        lots,
      });
  }
  if (gone.length > 0) write.dropStacks.run({ serials: JSON.stringify(gone) });
}
