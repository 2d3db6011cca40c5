// Finds players by part of their id, their name or a former name.
import { foldName } from "@sexton/protocol";
import { cleanName } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { type SQL, sql } from "drizzle-orm";

const TRIGRAM_LENGTH = 3;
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

/** `rowids` is a query of the index, whose column `found` is a player's serial or minus the id of a former name. */
const serialsOf = (rowids: SQL): SQL => sql`
  select iif(found > 0, found, (select serial from players join former_names using (player_id) where id = -found))
  from (${rowids})`;

function matchingInIndex(query: string, limit: number): SQL {
  return serialsOf(
    sql`select rowid as found from player_names where player_names match ${query} order by rowid desc limit ${limit}`,
  );
}

/** A query of the index needs a whole trigram, so shorter text is looked up in the list of its trigrams. */
function startingTrigrams(db: Db, part: string, limit: number): SQL {
  db.$client.exec(
    "create virtual table if not exists temp.name_trigrams using fts5vocab(main, player_names, instance)",
  );
  return serialsOf(sql`
    select distinct doc as found from name_trigrams
    where term between ${part} and ${part + LAST_CODE_POINT} and col = 'name' limit ${limit}`);
}

/** A query for the serials of the players who match, with repeats. */
export function serialsMatching(db: Db, text: string, limit = UNLIMITED): SQL {
  const spellings = spellingsOf(text);
  const [folded] = spellings;
  if (folded === undefined) return sql`select null`;
  if (!isIndexable(folded)) return startingTrigrams(db, folded, limit);
  // Ids are indexed as they are, and an address or a name may serve as one.
  const asTyped = [...spellings, text.trim().replaceAll("\0", " ")].map(quoted).join(" OR ");
  // Tickets rarely get a name's spaces and underscores right.
  const words = folded.split(/[ _-]+/).filter(isIndexable);
  const byWords = words.length > 0 && db.get(matchingInIndex(asTyped, 1)) === undefined;
  return matchingInIndex(byWords ? words.map(quoted).join(" ") : asTyped, limit);
}
