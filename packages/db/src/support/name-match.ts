// Finds players by part of their id, their name or a former name.
import { foldName } from "@sexton/protocol";
import { cleanName } from "@sexton/sim";
import { type Db, perConnection } from "@sexton/sqlite";
import { type SQL, sql } from "drizzle-orm";

const TRIGRAM_LENGTH = 3;
const PROBED_FROM_LENGTH = 8;
const PROBED_TRIGRAMS = 3;
const UNLIMITED = -1;
export const LAST_CODE_POINT = "\u{10FFFF}";

const isIndexable = (part: string) => [...part].length >= TRIGRAM_LENGTH;
/** So that none of it is read as FTS5's query syntax. */
const quoted = (part: string) => `"${part.replaceAll('"', '""')}"`;

/** The forms in which stored names may hold what was typed. A name that mixes scripts is stored in Latin letters. */
export function spellingsOf(typed: string): string[] {
  const cleaned = /[\p{L}\p{N}]/u.test(typed) ? cleanName(typed) : typed;
  return [...new Set([typed, cleaned].map(foldName))].filter(Boolean);
}

/** `found`, a rowid of the index, is a player's serial or minus the id of a former name. */
const SERIAL_OF_FOUND =
  "iif(found > 0, found, (select serial from players join former_names using (player_id) where id = -found))";

const serialsOf = (rowids: SQL): SQL => sql`select ${sql.raw(SERIAL_OF_FOUND)} from (${rowids})`;

const selectNewest = perConnection(({ $client }) =>
  $client
    .prepare<[query: string, limit: number], number>(
      `select ${SERIAL_OF_FOUND}
       from (select rowid as found from player_names where player_names match ? order by rowid desc limit ?)`,
    )
    .pluck(),
);

/** A query of the index needs a whole trigram, so shorter text is looked up in the list of its trigrams. */
function startingTrigrams(db: Db, part: string, limit: number): SQL {
  db.$client.exec(
    "create virtual table if not exists temp.name_trigrams using fts5vocab(main, player_names, instance)",
  );
  return serialsOf(sql`
    select distinct doc as found from name_trigrams
    where term between ${part} and ${part + LAST_CODE_POINT} and col = 'name' limit ${limit}`);
}

/** What a row must hold one of, to match as typed. The first is the folded text. */
function phrasesFor(text: string, spellings: string[]): string[] {
  // Ids are indexed as they are, and an address or a name may serve as one. The index ignores case.
  const asId = text.trim().replaceAll("\0", " ");
  return /^[ -~]*$/.test(asId) && asId.toLowerCase() === spellings[0] ? spellings : [...spellings, asId];
}

const wordsOf = (phrase: string) => phrase.split(/[ _-]+/).filter(isIndexable);

/** Queries of the index, of which the first that finds anyone counts. */
function queriesFor(phrases: string[]): string[] {
  // Tickets rarely get a name's spaces and underscores right.
  const byWords = wordsOf(phrases[0] ?? "").map(quoted);
  return [...new Set([phrases.map(quoted).join(" OR "), byWords.join(" ")])].filter(Boolean);
}

/** A few trigrams that whoever matches the phrase must have, whether as typed or by its words. */
function probeOf(phrase: string): string {
  const words = wordsOf(phrase).map((word) => [...word]);
  const parts = words.length > 0 ? words : [[...phrase]];
  const ends = parts.flatMap((part) => [part.slice(0, TRIGRAM_LENGTH), part.slice(-TRIGRAM_LENGTH)]);
  const trigrams = [...new Set(ends.map((end) => quoted(end.join(""))))];
  return `(${trigrams.slice(-PROBED_TRIGRAMS).join(" ")})`;
}

/** A query costs a look-up for each of its trigrams. A few rule out a whole name or id in the worlds that lack it. */
function isRuledOut(db: Db, phrases: string[]): boolean {
  if (phrases.every(({ length }) => length < PROBED_FROM_LENGTH)) return false;
  return selectNewest(db).get(phrases.map(probeOf).join(" OR "), 1) === undefined;
}

/** A query for the serials of the players who match, with repeats. */
export function serialsMatching(db: Db, text: string): SQL {
  const spellings = spellingsOf(text);
  const [folded] = spellings;
  if (folded === undefined) return sql`select null`;
  if (!isIndexable(folded)) return startingTrigrams(db, folded, UNLIMITED);
  const [asTyped = "", byWords] = queriesFor(phrasesFor(text, spellings));
  const query = byWords !== undefined && selectNewest(db).get(asTyped, 1) === undefined ? byWords : asTyped;
  return serialsOf(sql`select rowid as found from player_names where player_names match ${query}`);
}

/** As `serialsMatching`, but for only the newest few, and with one pass through the index where they are found. */
export function newestMatching(db: Db, text: string, limit: number): number[] {
  const spellings = spellingsOf(text);
  const [folded] = spellings;
  if (folded === undefined) return [];
  if (!isIndexable(folded)) return db.values<[number]>(startingTrigrams(db, folded, limit)).flat();
  const phrases = phrasesFor(text, spellings);
  if (isRuledOut(db, phrases)) return [];
  for (const query of queriesFor(phrases)) {
    const serials = selectNewest(db).all(query, limit);
    if (serials.length > 0) return serials;
  }
  return [];
}
