import type { DeathRules, DestructionCause } from "@sexton/protocol";
import {
  areaAt,
  byValue,
  type CarriedItem,
  type CatalogIndex,
  type Death,
  type Fate,
  hasOpenLock,
  priced,
} from "@sexton/sim";
import { type Db, readTogether } from "@sexton/sqlite";
import { readDeath } from "../world/deaths.ts";
import { readPlayer } from "../world/reads.ts";
import { readSteps, readUpcoming, type Step, type Upcoming } from "./death-timeline.ts";
import { type PlayerRef, playerRef } from "./player-refs.ts";
import { type ShownFate, shownFate } from "./shown-fate.ts";

/** The units of one item that share a fate. */
export interface FateLine extends CarriedItem {
  fate: ShownFate;
  how?: Fate["how"];
  /** Who took them or, of restored units, who had. */
  by: PlayerRef | null;
  cause: DestructionCause | null;
  /** On a minted copy of a unit with an id: the original's. */
  copyOf?: string;
}

function fateLines(db: Db, death: Death): FateLine[] {
  const lines = new Map<string, FateLine>();
  for (const units of death.fates) {
    const { quantity, how, cause = null, copyOf, itemId, instanceId, data } = units;
    const [fate, by] = [shownFate(units), units.by ?? units.takenBy ?? units.mintedFor];
    const key = JSON.stringify([itemId, instanceId, fate, how, by, cause]);
    for (const item of priced(
      [{ itemId, instanceId, data, quantity: quantity + (lines.get(key)?.quantity ?? 0) }],
      death.carried,
    )) {
      lines.set(key, { ...item, fate, how, cause, copyOf, by: by === undefined ? null : playerRef(db, by) });
    }
  }
  return byValue([...lines.values()]);
}

export interface DeathReport
  extends Omit<Death, "playerId" | "killerId" | "carried" | "fates" | "lock" | "groundItemIds"> {
  player: PlayerRef & { online: boolean; inDuel: boolean; duelOpponentId: string | null };
  killer: PlayerRef | null;
  areaName: string | null;
  lockOpen: boolean;
  /** Those that applied besides the zone's own. */
  rules: DeathRules;
  /** Most valuable first. */
  lines: FateLine[];
  steps: Step[];
  upcoming: Upcoming[];
}

export function readDeathReport(db: Db, catalog: CatalogIndex, deathId: string): DeathReport | undefined {
  return readTogether(db, () => {
    const death = readDeath(db, deathId);
    const player = death && readPlayer(db, death.playerId);
    if (!death || !player) return undefined;
    const { playerId, killerId, carried: _carried, fates: _fates, lock: _lock, groundItemIds: _ids, ...facts } = death;
    const { duelOpponentId } = player;
    return {
      ...facts,
      player: { playerId, name: player.name, online: player.online, inDuel: duelOpponentId !== null, duelOpponentId },
      killer: killerId === null ? null : playerRef(db, killerId),
      areaName: areaAt(catalog, death.position)?.name ?? null,
      lockOpen: hasOpenLock(death),
      rules: death.lock?.rules ?? {},
      lines: fateLines(db, death),
      steps: readSteps(db, death),
      upcoming: readUpcoming(db, catalog, death, player),
    };
  });
}
