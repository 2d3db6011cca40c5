import type { Db } from "@sexton/sqlite";
import { readPlayerName } from "../live/names.ts";

/** Enough to show a link to a player. */
export interface PlayerRef {
  playerId: string;
  name: string;
}

export function playerRef(db: Db, playerId: string): PlayerRef {
  return { playerId, name: readPlayerName(db, playerId) };
}
