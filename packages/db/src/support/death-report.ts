import {
  areaAt,
  type CarriedItem,
  type CatalogIndex,
  type Death,
  type DestructionCause,
  type FateKind,
  hasOpenLock,
} from "@sexton/sim";
import { type Db, readTogether } from "../connection/connect.ts";
import { readDeath, readPlayer } from "../world/reads.ts";
import { asCarried } from "./death-list.ts";
import { readSteps, readUpcoming, type Step, type Upcoming } from "./death-timeline.ts";
import { type PlayerRef, playerRef } from "./player-refs.ts";

/** The units of one item that share a fate. */
export interface FateLine extends CarriedItem {
  fate: FateKind;
  by: PlayerRef | null;
  cause: DestructionCause | null;
}

function fateLines(db: Db, death: Death): FateLine[] {
  const lines = new Map<string, FateLine>();
  for (const { itemId, quantity, fate, by, cause = null } of death.fates) {
    const key = JSON.stringify([itemId, fate, by, cause]);
    for (const item of asCarried(death, [{ itemId, quantity: quantity + (lines.get(key)?.quantity ?? 0) }])) {
      lines.set(key, { ...item, fate, cause, by: by === undefined ? null : playerRef(db, by) });
    }
  }
  return [...lines.values()].sort((a, b) => b.quantity * b.value - a.quantity * a.value);
}

export interface DeathReport
  extends Omit<Death, "playerId" | "killerId" | "carried" | "fates" | "lock" | "groundItemIds"> {
  player: PlayerRef & { online: boolean; inDuel: boolean };
  killer: PlayerRef | null;
  areaName: string | null;
  lockOpen: boolean;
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
    return {
      ...facts,
      player: { playerId, name: player.name, online: player.online, inDuel: player.duelOpponentId !== null },
      killer: killerId === null ? null : playerRef(db, killerId),
      areaName: areaAt(catalog, death.position)?.name ?? null,
      lockOpen: hasOpenLock(death),
      lines: fateLines(db, death),
      steps: readSteps(db, death),
      upcoming: readUpcoming(db, catalog, death, player),
    };
  });
}
