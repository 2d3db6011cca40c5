// Players and nodes by id, and all that is live.
import { type Archive, type Player, type ResourceNode, sortState, type WorldState } from "@sexton/sim";
import { type Db, perConnection, readTogether } from "@sexton/sqlite";
import { eq, sql } from "drizzle-orm";
import { hopArchiveOf, readTravel } from "../hops/records.ts";
import { nodes, players, removedNodes } from "../schema/index.ts";
import { readDeath, readDeathsOf, readLiveDeaths } from "./deaths.ts";
import { readStandingGravestones } from "./gravestones.ts";
import { readHoldings, readHoldingsButContainers } from "./holdings.ts";
import { readMeta } from "./meta.ts";
import { positionFinder } from "./positions.ts";
import { toNode, toPlayer } from "./records.ts";
import { allGroundStacks } from "./stacks.ts";

// SQLite uses a partial index only when the query spells its condition out, with no parameter.
export const IS_LIVE_PLAYER = sql`${players.live} = 1`;

const byId = perConnection((db) => {
  const id = sql.placeholder("id");
  return {
    player: db.select().from(players).where(eq(players.playerId, id)).prepare(),
    node: db.select().from(nodes).where(eq(nodes.nodeId, id)).prepare(),
  };
});

export function readPlayer(db: Db, playerId: string): Player | undefined {
  return readTogether(db, () => {
    const row = byId(db).player.get({ id: playerId });
    return row && toPlayer(row, positionFinder(db)(row), readHoldings(db, playerId), readTravel(db, playerId));
  });
}

/** How a player is, without reading what they hold. */
export function readPresence(db: Db, playerId: string) {
  const row = byId(db).player.get({ id: playerId });
  return (
    row && { name: row.name, online: row.online, dead: row.deathId !== null, duelling: row.duelOpponentId !== null }
  );
}

export function readNode(db: Db, nodeId: string): ResourceNode | undefined {
  const row = byId(db).node.get({ id: nodeId });
  return row && toNode(row);
}

export function archiveOf(db: Db): Archive {
  return {
    player: (playerId) => readPlayer(db, playerId),
    death: (deathId) => readDeath(db, deathId),
    robberiesOf: (playerId) => readDeathsOf(db, playerId),
    hops: hopArchiveOf(db),
  };
}

/** The live world as of the last commit. */
export function readState(db: Db, { containers = true } = {}): WorldState {
  const holdingsOf = containers ? readHoldings : readHoldingsButContainers;
  return readTogether(db, () => {
    const meta = readMeta(db);
    const livePlayers = db.select().from(players).where(IS_LIVE_PLAYER).all();
    const removedNodeIds = db
      .select()
      .from(removedNodes)
      .all()
      .map(({ nodeId }) => nodeId);
    const positionOf = positionFinder(db);
    return sortState({
      tick: meta.tick,
      random: meta.random,
      counters: meta.counters,
      players: livePlayers.map((row) =>
        toPlayer(row, positionOf(row), holdingsOf(db, row.playerId, meta), readTravel(db, row.playerId)),
      ),
      deaths: readLiveDeaths(db),
      gravestones: readStandingGravestones(db),
      groundStacks: [...allGroundStacks(db)],
      nodes: db.select().from(nodes).all().map(toNode),
      ...(removedNodeIds.length > 0 && { removedNodeIds }),
    });
  });
}
