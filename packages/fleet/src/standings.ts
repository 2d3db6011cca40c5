// Reads what each world knows of characters, and puts it together by character.
import type { Answers } from "@sexton/reader";
import { askEvery, type FleetAnswers } from "./ask.ts";
import { batchesOf, forEachRow, IDS_AT_ONCE } from "./batches.ts";
import type { Standing } from "./judge.ts";
import type { Character, Sighting } from "./report.ts";
import type { FleetWorld } from "./world.ts";

export interface KnownCharacter extends Character {
  /** In the order of the worlds, except from `scanCharacters`. */
  standings: Standing[];
}

/** By `keyOf`. */
export type Characters = Map<string, KnownCharacter>;

type Row = Answers["hops"]["characters"]["rows"][number] & { keptHop?: number | null };
type Players = Answers["hops"]["standing"];

export const keyOf = ({ playerId, home }: Character) => JSON.stringify([playerId, home]);

export const describe = ({ playerId, home }: Character) => `${JSON.stringify(playerId)} of ${home}`;

export const toSighting = ({ worldId, hop, status, toWorld }: Standing): Sighting => ({
  worldId,
  hop,
  status,
  toWorld,
});

function toStanding(worldId: string, { hop, status, where, kind, digest, timeMs, keptHop = null }: Row): Standing {
  return { worldId, hop, status, toWorld: where, kind, digest, timeMs, keptHop };
}

function add(characters: Characters, { playerId, home }: Character, standing: Standing): void {
  const key = keyOf({ playerId, home });
  const known = characters.get(key);
  if (known) known.standings.push(standing);
  else characters.set(key, { playerId, home, standings: [standing] });
}

/** Every character that has hopped. It lacks `keptHop`, and copies from before a first hop, which have no record. */
export async function scanCharacters(worlds: readonly FleetWorld[]): Promise<Characters> {
  const characters: Characters = new Map();
  await askEvery(worlds, ({ id, reader }) =>
    forEachRow(
      (cursor) => reader.hops.characters({ cursor }),
      (row) => add(characters, row, toStanding(id, row)),
    ),
  );
  return characters;
}

/** All that is known of those with these ids, whatever their home. */
export async function readCharacters(worlds: readonly FleetWorld[], named: readonly { playerId: string }[]) {
  const playerIds = [...new Set(named.map(({ playerId }) => playerId))];
  return gather(await askEvery(worlds, (world) => readPlayers(world, playerIds)));
}

export async function readPlayers({ reader }: FleetWorld, playerIds: readonly string[]): Promise<Players> {
  const players: Players = [];
  for (const batch of batchesOf(playerIds, IDS_AT_ONCE))
    players.push(...(await reader.hops.standing({ playerIds: batch })));
  return players;
}

export function gather(answers: FleetAnswers<Players>["answers"]): Characters {
  const characters: Characters = new Map();
  for (const { worldId, answer } of answers) {
    for (const { playerId, characters: rows, player } of answer) {
      for (const row of rows) add(characters, row, toStanding(worldId, row));
      if (player?.hop !== 0 || rows.some(({ home }) => home === worldId)) continue;
      const here = { worldId, toWorld: worldId, status: "here", kind: "never_left" } as const;
      add(characters, { playerId, home: worldId }, { ...here, hop: 0, digest: null, timeMs: Infinity, keptHop: null });
    }
  }
  return characters;
}
