// Where the online players are: one row, which each tick that moves anyone writes again.
import type { Position } from "@sexton/protocol";
import { type Db, perConnection, prepareInsert } from "@sexton/sqlite";
import { type Placement, packPlacements, unpackPlacements } from "../log/placements.ts";
import { namesOf } from "../names/names.ts";
import { positions } from "../schema/index.ts";

const LABEL = "the list of positions";

const connection = perConnection((db) => ({
  write: prepareInsert(db, positions, { onConflict: { key: positions.id, update: ["online"] } }),
  read: db.select().from(positions).prepare(),
  /** A page of the console reads many players of one tick. */
  lastRead: { packed: Buffer.of() as Buffer, byPlayer: new Map<number, Position>() },
}));

/** Call inside `writeTogether`. */
export function savePositions(db: Db, online: Iterable<Placement>): void {
  const names = namesOf(db);
  connection(db).write([{ id: 1, online: packPlacements(online, (player) => names.internPlayer(player), LABEL) }]);
}

/** By the number of each player's name. */
export function readPositions(db: Db): ReadonlyMap<number, Position> {
  const { read, lastRead } = connection(db);
  const packed = read.get()?.online;
  if (!packed) return new Map();
  if (lastRead.byPlayer.size === 0 || !lastRead.packed.equals(packed)) {
    lastRead.byPlayer = new Map(unpackPlacements(packed, LABEL).map(({ player, position }) => [player, position]));
    lastRead.packed = packed;
  }
  return lastRead.byPlayer;
}

/** Gives null for an offline player, whose own row says where they are. Use it within one transaction. */
export function positionFinder(db: Db): (player: { playerId: string; online: boolean }) => Position | null {
  let byPlayer: ReadonlyMap<number, Position> | undefined;
  return ({ playerId, online }) => {
    if (!online) return null;
    byPlayer ??= readPositions(db);
    return byPlayer.get(namesOf(db).find(playerId) ?? 0) ?? null;
  };
}
