import type { AuditEntry } from "../audit/audit.ts";
import type { CatalogIndex } from "../catalog/catalog.ts";
import type { WorldEvent } from "../events/schemas.ts";
import type { LedgerEntry } from "../ledger/entry.ts";
import type { Counters, Death, Gravestone, GroundStack, Player, RandomState, ResourceNode } from "./records.ts";
import type { Timers } from "./timers.ts";

/** The records that a tick changed. A stack that is gone has a quantity of 0. */
export interface Changes {
  /** Anything but position and holdings changed. */
  players: Set<Player>;
  positions: Set<Player>;
  holdings: Set<Player>;
  deaths: Set<Death>;
  gravestones: Set<Gravestone>;
  groundStacks: Set<GroundStack>;
  nodes: Set<ResourceNode>;
}

/** Everything that happened in a tick, which storage writes in one transaction. */
export interface Journal {
  events: WorldEvent[];
  ledger: LedgerEntry[];
  audit: AuditEntry[];
  changed: Changes;
  newDeaths: Death[];
  joined: Set<Player>;
}

/** The live world with its indexes. Only `step` and `start` change it. */
export interface World {
  readonly catalog: CatalogIndex;
  tick: number;
  /** The wall time that came with the current tick's input. */
  timeMs: number;
  random: RandomState;
  readonly counters: Counters;

  readonly players: Map<string, Player>;
  readonly deaths: Map<string, Death>;
  readonly gravestones: Map<string, Gravestone>;
  /** By serial. The ground is keyed by numbers, since comparing strings in maps this large misses the CPU's cache. */
  readonly groundStacks: Map<number, GroundStack>;
  readonly nodes: Map<string, ResourceNode>;

  readonly deathsByPlayer: Map<string, Set<Death>>;
  /** Stacks by `tileNumberOf`, oldest first. Test deaths have a ground of their own. */
  readonly piles: { real: Map<number, GroundStack[]>; test: Map<number, GroundStack[]> };
  /** Stacks on each ground, which `maxGroundItems` bounds. */
  readonly stackCounts: { real: number; test: number };
  /** Players who are owed items and for whom something changed, so that the delivery might now go through. */
  readonly deliveriesToTry: Set<Player>;
  readonly timers: {
    readonly reveals: Timers<GroundStack>;
    readonly playerRespawns: Timers<Player>;
    readonly nodeRespawns: Timers<ResourceNode>;
    readonly gravestoneWarnings: Timers<Gravestone>;
    readonly gravestoneExpiries: Timers<Gravestone>;
    readonly despawns: Timers<GroundStack>;
    readonly staleLocks: Timers<Player>;
  };
  journal: Journal;
}

export function emptyJournal(): Journal {
  return {
    events: [],
    ledger: [],
    audit: [],
    changed: {
      players: new Set(),
      positions: new Set(),
      holdings: new Set(),
      deaths: new Set(),
      gravestones: new Set(),
      groundStacks: new Set(),
      nodes: new Set(),
    },
    newDeaths: [],
    joined: new Set(),
  };
}
