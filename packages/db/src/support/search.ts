import { cleanName, groundSerial } from "@sexton/sim";
import { and, desc, eq, inArray, sql } from "drizzle-orm";
import { type Db, readTogether } from "../connection/connect.ts";
import { groundStacks, ledger, players } from "../schema/index.ts";
import { readDeath, readGravestone, readNode } from "../world/reads.ts";
import { readPile } from "../world/stacks.ts";
import { LEAVES_THE_GROUND } from "./drop-outcomes.ts";
import { FOLDED_NAME, nameStartsWith, type PlayerSummary, summarisePlayer } from "./player-list.ts";
import { type PlayerRef, playerRef } from "./player-refs.ts";

const TRIGRAM_LENGTH = 3;

type PlayerRow = typeof players.$inferSelect;

function startingWith(db: Db, text: string, limit: number): PlayerRow[] {
  return db.select().from(players).where(nameStartsWith(text)).orderBy(FOLDED_NAME).limit(limit).all();
}

/** Those whose name or id holds every one of `parts` that is long enough for the index. */
function containing(db: Db, parts: string[], limit: number): PlayerRow[] {
  const phrase = parts
    .filter((part) => [...part].length >= TRIGRAM_LENGTH)
    // Quoted, so that none of it is read as FTS5's query syntax. A NUL would end the query early.
    .map((part) => `"${part.replaceAll('"', '""').replaceAll("\0", " ")}"`)
    .join(" ");
  if (phrase === "") return [];
  const newest = sql`(select rowid from player_names where player_names match ${phrase} order by rowid desc limit ${limit})`;
  return db.select().from(players).where(inArray(players.serial, newest)).orderBy(FOLDED_NAME).all();
}

/** The player with that id, then those whose names start with the text, then those whose name or id holds it. */
export function searchPlayers(db: Db, text: string, limit: number): PlayerSummary[] {
  const typed = text.trim();
  // Names are cleaned when stored, so O'Brien is kept as OBrien. Text with no letter or digit may clean to nothing.
  const spellings = [...new Set([typed, /[\p{L}\p{N}]/u.test(typed) ? cleanName(typed) : typed])].filter(Boolean);
  const found = [
    ...db
      .select()
      .from(players)
      .where(inArray(players.playerId, [text, typed]))
      .all(),
    ...spellings.flatMap((spelling) => startingWith(db, spelling, limit)),
    ...spellings.flatMap((spelling) => containing(db, [spelling], limit)),
  ];
  // Tickets rarely get a name's spaces and underscores right.
  const words = typed.split(/[\s_-]+/);
  if (found.length === 0 && words.length > 1) found.push(...containing(db, words, limit));
  const distinct = new Map(found.map((row) => [row.serial, row]));
  return [...distinct.values()].slice(0, limit).map((row) => summarisePlayer(db, row));
}

export type RecordHit =
  | { kind: "death"; deathId: string; player: PlayerRef; timeMs: number; killedBy: string }
  | { kind: "gravestone"; gravestoneId: string; deathId: string; player: PlayerRef; standing: boolean }
  | { kind: "stack"; entityId: string; itemId: string; tileKey: string; deathId: string | null; lying: boolean }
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
  const stack = db
    .select()
    .from(groundStacks)
    .where(eq(groundStacks.serial, groundSerial(entityId)))
    .get();
  const known =
    stack ??
    db
      .select()
      .from(ledger)
      .where(and(LEAVES_THE_GROUND, eq(ledger.fromId, entityId)))
      .orderBy(desc(ledger.id))
      .limit(1)
      .get();
  if (!known?.tileKey) return undefined;
  const deathId = "deathId" in known ? known.deathId : null;
  return { kind: "stack", entityId, itemId: known.itemId, tileKey: known.tileKey, deathId, lying: stack !== undefined };
}

/** Takes a tile's key, `12_-4`, or a position as the console shows it, `12, -4`. */
function findTile(db: Db, id: string): RecordHit | undefined {
  const [, x, z] = /^(-?\d{1,5})(?:_|\s*,\s*|\s+)(-?\d{1,5})$/.exec(id) ?? [];
  if (x === undefined) return undefined;
  const tileKey = `${Number(x)}_${Number(z)}`;
  return { kind: "tile", tileKey, stacks: readPile(db, tileKey).length };
}

function findNode(db: Db, id: string): RecordHit | undefined {
  const node = readNode(db, id);
  return node && { kind: "node", nodeId: id, resourceId: node.resourceId, depleted: node.depletedAtTick !== null };
}

/** Everything but a player that has this id. */
export function searchRecords(db: Db, text: string): RecordHit[] {
  const finders = [findDeath, findGravestone, findStack, findTile, findNode];
  return readTogether(db, () => finders.flatMap((find) => find(db, text.trim()) ?? []));
}
