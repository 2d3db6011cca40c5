import { matchPlayers, type PlayerRef } from "@sexton/db/support";
import { foldName } from "@sexton/protocol";
import type { Db } from "@sexton/sqlite";
import { notFound } from "../question.ts";

const CANDIDATES = 6;

/** The one player whom staff mean by an id, a name or part of a name. */
export function findPlayer(db: Db, text: string): PlayerRef {
  const typed = text.trim();
  const found = matchPlayers(db, text, CANDIDATES).map(({ playerId, name }) => ({ playerId, name }));
  const byId = found.filter(({ playerId }) => playerId === text || playerId === typed).slice(0, 1);
  const byName = found.filter(({ name }) => foldName(name) === foldName(typed));
  const meant = [byId, byName].find(({ length }) => length > 0) ?? found;
  if (meant.length > 1) {
    const choices = meant.map(({ playerId, name }) => `${name} (${playerId})`).join(", ");
    notFound(`Several players match "${typed}", such as ${choices}. Give the id of one.`);
  }
  return meant[0] ?? notFound(`No player has the name or id "${typed}".`);
}
