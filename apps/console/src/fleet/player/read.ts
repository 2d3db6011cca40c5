// What all the worlds know of one player.
import { askWorlds, type FleetWorld, locate } from "@sexton/fleet";
import { listCallBacks } from "@sexton/staff/requests";
import type { MemberContext } from "../../server/guards";
import { mergePages } from "../merge-pages";

const DEATH_ROWS = 5;
const HOP_ROWS = 6;

interface OfPlayer {
  playerId: string;
  cursor?: string;
}

export function listDeaths(worlds: readonly FleetWorld[], { playerId, cursor }: OfPlayer) {
  return mergePages(worlds, cursor, {
    read: ({ reader }, cursor) => reader.support.playerDeaths({ playerId, cursor }),
    cursorAfter: ({ serial }) => serial,
    precedes: (death, other) => death.timeMs > other.timeMs,
    limit: DEATH_ROWS,
  });
}

/** Every world's records, the latest hop first. Within a hop the departure is the oldest, whatever the clocks say. */
export function listHops(worlds: readonly FleetWorld[], { playerId, cursor }: OfPlayer) {
  return mergePages(worlds, cursor, {
    read: ({ reader }, cursor) => reader.hops.history({ playerId, cursor, limit: HOP_ROWS }),
    cursorAfter: ({ id }) => id,
    precedes(record, other) {
      if (record.home === other.home && record.hop !== other.hop) return record.hop > other.hop;
      if (record.home === other.home && [record.kind, other.kind].includes("left")) return other.kind === "left";
      return record.timeMs > other.timeMs;
    },
    limit: HOP_ROWS,
  });
}

/** Where each character with this id is, and what has yet to catch up with it. */
export async function readWhereabouts({ worlds, allWorlds, staffDb }: MemberContext, playerId: string) {
  const [{ characters, missing }, leftBehind] = await Promise.all([
    locate(worlds, playerId),
    askWorlds(worlds, ({ reader }) => reader.support.leftBehind({ playerId })),
  ]);
  const has = (list: readonly FleetWorld[], worldId: string) => list.some(({ id }) => id === worldId);
  const reachOf = (worldId: string) => {
    if (!has(allWorlds, worldId)) return "unlisted" as const;
    if (!has(worlds, worldId)) return "closed" as const;
    return missing.some((world) => world.worldId === worldId) ? ("silent" as const) : ("read" as const);
  };
  const callBacks = listCallBacks(staffDb).filter((asked) => asked.playerId === playerId && has(worlds, asked.worldId));
  const received = new Set(leftBehind.answers.flatMap(({ answer }) => answer.receivedParcelIds));
  const answered = new Set(leftBehind.answers.map(({ worldId }) => worldId));
  return {
    characters: characters.map((character) => ({
      ...character,
      /** Whether the world that it is in, or is bound for, could be asked. */
      reach: reachOf(character.worldId),
      callBack: callBacks.find(({ home, hop }) => home === character.home && hop === character.hop) ?? null,
    })),
    waiting: leftBehind.answers
      .map(({ worldId, answer }) => ({ worldId, items: answer.delivery }))
      .filter(({ items }) => items.length > 0),
    parcels: leftBehind.answers
      .flatMap(({ answer }) => answer.sentParcels)
      .filter(({ parcelId, toWorld }) => answered.has(toWorld) && !received.has(parcelId)),
    missing,
  };
}
