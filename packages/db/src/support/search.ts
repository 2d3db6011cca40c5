import { tileKeyOf } from "@sexton/protocol";
import { type Db, perConnection, readTogether } from "@sexton/sqlite";
import { between, inArray, type SQL, sql } from "drizzle-orm";
import { readFirstEntry } from "../ledger/read.ts";
import { players } from "../schema/index.ts";
import { readDeath } from "../world/deaths.ts";
import { readGravestone } from "../world/gravestones.ts";
import { readNode } from "../world/reads.ts";
import { readPile, readStacks } from "../world/stacks.ts";
import { LAST_CODE_POINT, newestMatching, serialsMatching, spellingsOf } from "./name-match.ts";
import { type PlayerRow, type PlayerSummary, SUMMARY_COLUMNS, summarisePlayers } from "./player-list.ts";
import { type PlayerRef, playerRef } from "./player-refs.ts";

const selectPlayers = (db: Db, condition: SQL) =>
  db.select(SUMMARY_COLUMNS).from(players).where(condition).orderBy(players.foldedName);

// Prepared, since every world of a fleet runs these for each key that is typed.
const statements = perConnection((db) => ({
  withId: selectPlayers(
    db,
    inArray(players.playerId, [sql.placeholder("typed"), sql.placeholder("trimmed")]),
  ).prepare(),
  startingWith: selectPlayers(db, between(players.foldedName, sql.placeholder("start"), sql.placeholder("end")))
    .limit(sql.placeholder("limit"))
    .prepare(),
  among: selectPlayers(
    db,
    sql`${players.serial} in (select value from json_each(${sql.placeholder("serials")}))`,
  ).prepare(),
}));

/** The player with that id, then those whose names start with the text, then those whose id or any name holds it. */
export function matchPlayers(db: Db, text: string, limit: number): PlayerRow[] {
  const { withId, startingWith, among } = statements(db);
  const found = new Map<number, PlayerRow>();
  const add = (rows: PlayerRow[]) => {
    for (const row of rows) found.set(row.serial, row);
  };
  add(withId.all({ typed: text, trimmed: text.trim() }));
  for (const start of spellingsOf(text)) add(startingWith.all({ start, end: start + LAST_CODE_POINT, limit }));
  if (found.size < limit) {
    const newest = newestMatching(db, text, limit);
    // One player can match by many former names, and fill a short list alone.
    if (newest.length === limit && new Set(newest).size < limit)
      add(
        selectPlayers(db, sql`${players.serial} in (${serialsMatching(db, text)})`)
          .limit(limit)
          .all(),
      );
    else if (newest.length > 0) add(among.all({ serials: JSON.stringify(newest) }));
  }
  return [...found.values()].slice(0, limit);
}

export const searchPlayers = (db: Db, text: string, limit: number): PlayerSummary[] =>
  summarisePlayers(db, matchPlayers(db, text, limit), text);

export type RecordHit =
  | { kind: "death"; deathId: string; player: PlayerRef; timeMs: number; killedBy: string }
  | { kind: "gravestone"; gravestoneId: string; deathId: string; player: PlayerRef; standing: boolean }
  | { kind: "stack"; entityId: string; itemId: string; tileKey: string; deathId: string | null; lying: boolean }
  | { kind: "unit"; instanceId: string; itemId: string }
  | { kind: "tile"; tileKey: string; stacks: number }
  | { kind: "node"; nodeId: string; resourceId: string; depleted: boolean };

function findDeath(db: Db, id: string): RecordHit | undefined {
  const death = readDeath(db, /^\d+$/.test(id) ? `death_${id}` : id.toLowerCase());
  if (!death) return undefined;
  const { deathId, playerId, timeMs, killedBy } = death;
  return { kind: "death", deathId, player: playerRef(db, playerId), timeMs, killedBy };
}

function findGravestone(db: Db, id: string): RecordHit | undefined {
  const gravestone = readGravestone(db, id.toLowerCase());
  if (!gravestone) return undefined;
  const { gravestoneId, deathId, playerId, removedTick } = gravestone;
  return { kind: "gravestone", gravestoneId, deathId, player: playerRef(db, playerId), standing: removedTick === null };
}

/** A stack that has gone has no row, but the ledger remembers it. */
function findStack(db: Db, id: string): RecordHit | undefined {
  const entityId = id.toLowerCase();
  const [stack] = readStacks(db, [entityId]);
  const known = stack ?? readFirstEntry(db, { entityId, newestFirst: true });
  if (!known?.tileKey) return undefined;
  const deathId = "deathId" in known ? known.deathId : null;
  return { kind: "stack", entityId, itemId: known.itemId, tileKey: known.tileKey, deathId, lying: stack !== undefined };
}

/** Takes a tile's key, `12_-4@cellar`, or a position as the console shows it, `12, -4 @ cellar`. */
function findTile(db: Db, id: string): RecordHit | undefined {
  const [, x, z, layer] = /^(-?\d{1,10})(?:_|\s*,\s*|\s+)(-?\d{1,10})(?:\s*@\s*(.+))?$/.exec(id) ?? [];
  if (x === undefined) return undefined;
  const tileKey = tileKeyOf({ x: Number(x), z: Number(z), layer });
  return { kind: "tile", tileKey, stacks: readPile(db, tileKey).length };
}

function findNode(db: Db, id: string): RecordHit | undefined {
  const node = readNode(db, id);
  return node && { kind: "node", nodeId: id, resourceId: node.resourceId, depleted: node.depletedAtTick !== null };
}

function findUnit(db: Db, instanceId: string): RecordHit | undefined {
  const first = readFirstEntry(db, { instanceId });
  return first && { kind: "unit", instanceId, itemId: first.itemId };
}

/** Each is tried only on text that could be such an id, since most of what is typed is a name. */
const FINDERS = [
  { shape: /^(death_)?\d+$/i, find: findDeath },
  { shape: /^gravestone_/i, find: findGravestone },
  { shape: /^ground_/i, find: findStack },
  { shape: /^-?\d/, find: findTile },
  { shape: /./s, find: findNode },
  { shape: /./s, find: findUnit },
];

/** Everything but a player that has this id. */
export function searchRecords(db: Db, text: string): RecordHit[] {
  const id = text.trim();
  return readTogether(db, () => FINDERS.flatMap(({ shape, find }) => (shape.test(id) && find(db, id)) || []));
}
