// The world's records by id, and all that is live.
import {
  type Archive,
  type Death,
  type Gravestone,
  type Player,
  type ResourceNode,
  sortState,
  type WorldState,
} from "@sexton/sim";
import { and, eq, isNull, sql } from "drizzle-orm";
import { type Db, readTogether } from "../connection/connect.ts";
import { perConnection } from "../connection/statements.ts";
import { deaths, gravestones, nodes, players, positions } from "../schema/index.ts";
import { readHoldings } from "./holdings.ts";
import { readMeta } from "./meta.ts";
import { toDeath, toGravestone, toNode, toPlayer } from "./records.ts";
import { allGroundStacks } from "./stacks.ts";

// SQLite uses a partial index only when the query spells its condition out, with no parameter.
export const IS_LIVE_PLAYER = sql`${players.live} = 1`;
export const IS_LIVE_DEATH = sql`${deaths.live} = 1`;
export const HAS_OPEN_LOCK = sql`${deaths.lockOpen} = 1`;
export const IS_STANDING = isNull(gravestones.removedTick);

const selectPlayers = (db: Db) =>
  db.select().from(players).leftJoin(positions, eq(positions.playerId, players.playerId));

const byId = perConnection((db) => {
  const id = sql.placeholder("id");
  return {
    player: selectPlayers(db).where(eq(players.playerId, id)).prepare(),
    death: db.select().from(deaths).where(eq(deaths.deathId, id)).prepare(),
    gravestone: db.select().from(gravestones).where(eq(gravestones.gravestoneId, id)).prepare(),
    node: db.select().from(nodes).where(eq(nodes.nodeId, id)).prepare(),
    locks: db
      .select({ deathId: deaths.deathId })
      .from(deaths)
      .where(and(eq(deaths.playerId, id), HAS_OPEN_LOCK))
      .orderBy(deaths.serial)
      .prepare(),
  };
});

export function readPlayer(db: Db, playerId: string): Player | undefined {
  return readTogether(db, () => {
    const row = byId(db).player.get({ id: playerId });
    return row && toPlayer(row.players, row.positions, readHoldings(db, playerId));
  });
}

/** The ids of a player's deaths whose locks are open, oldest first. */
export function readOpenLocks(db: Db, playerId: string): string[] {
  return byId(db)
    .locks.all({ id: playerId })
    .map(({ deathId }) => deathId);
}

export function readDeath(db: Db, deathId: string): Death | undefined {
  const row = byId(db).death.get({ id: deathId });
  return row && toDeath(row);
}

/** Finds one that has gone, too. */
export function readGravestone(db: Db, gravestoneId: string): Gravestone | undefined {
  const row = byId(db).gravestone.get({ id: gravestoneId });
  return row && toGravestone(row);
}

export function readNode(db: Db, nodeId: string): ResourceNode | undefined {
  const row = byId(db).node.get({ id: nodeId });
  return row && toNode(row);
}

export function archiveOf(db: Db): Archive {
  return { player: (playerId) => readPlayer(db, playerId), death: (deathId) => readDeath(db, deathId) };
}

/** The live world as of the last commit. */
export function readState(db: Db): WorldState {
  return readTogether(db, () => {
    const meta = readMeta(db);
    const livePlayers = selectPlayers(db).where(IS_LIVE_PLAYER).all();
    return sortState({
      tick: meta.tick,
      random: meta.random,
      counters: meta.counters,
      players: livePlayers.map((row) =>
        toPlayer(row.players, row.positions, readHoldings(db, row.players.playerId, meta)),
      ),
      deaths: db.select().from(deaths).where(IS_LIVE_DEATH).all().map(toDeath),
      gravestones: db.select().from(gravestones).where(IS_STANDING).all().map(toGravestone),
      groundStacks: [...allGroundStacks(db)],
      nodes: db.select().from(nodes).all().map(toNode),
    });
  });
}
