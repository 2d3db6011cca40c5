import type { AuditEntry, ItemStack, WorldEvent } from "@sexton/protocol";
import type { CatalogIndex, ItemDefinition } from "../catalog/catalog.ts";
import type { HopRecord, ParcelRecord } from "../hops/records.ts";
import type { TickHops } from "../hops/tick-hops.ts";
import type { HoldingKind, LedgerEntry } from "../ledger/entry.ts";
import type { Counters, Death, Gravestone, GroundStack, Player, RandomState, ResourceNode } from "./records.ts";
import type { Timers } from "./timers.ts";

export interface SlotWrite {
  player: Player;
  kind: HoldingKind;
  /** 0 for a worn item, whose slot is its `kind`. */
  slot: number;
  before: ItemStack | null;
}

/** The records that a tick changed. A stack that is gone has a quantity of 0, and a node that is gone isn't in the world. */
export interface Changes {
  /** Anything but position and holdings changed. */
  players: Set<Player>;
  positions: Set<Player>;
  /** The inventory, the equipment or the delivery changed. */
  holdings: Set<Player>;
  /** Each time that a slot was written to, in order. */
  slots: SlotWrite[];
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
  imported: Set<Player>;
  /** The players whose names were erased, and the names that players gave up since. */
  erased: Set<string>;
  formerNames: { playerId: string; name: string }[];
  hops: HopRecord[];
  parcels: ParcelRecord[];
  /** The id of the restore whose fence was lifted. */
  liftedFence?: string;
  /** Items that arrived from another world and that this one had not heard of. They have joined its catalog. */
  learnedItems: ItemDefinition[];
}

/** The live world with its indexes. Only `step` and `start` change it. */
export interface World {
  catalog: CatalogIndex;
  tick: number;
  /** The wall time that came with the current tick's input. */
  timeMs: number;
  /** Came with the current tick's input, and starts each `instanceId` that it issues. */
  runId: string;
  random: RandomState;
  readonly counters: Counters;

  readonly players: Map<string, Player>;
  readonly deaths: Map<string, Death>;
  readonly gravestones: Map<string, Gravestone>;
  /** By serial. The ground is keyed by numbers, since comparing strings in maps this large misses the CPU's cache. */
  readonly groundStacks: Map<number, GroundStack>;
  readonly nodes: Map<string, ResourceNode>;

  readonly removedNodeIds: Set<string>;
  readonly deathsByPlayer: Map<string, Set<Death>>;
  /** Stacks by `pileKeyOf`, oldest first. Test deaths have a ground of their own. */
  readonly piles: { real: Map<number | string, GroundStack[]>; test: Map<number | string, GroundStack[]> };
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
  /** The command or timer that is running: the id of its first ledger entry, and where its new stacks await slots. */
  readonly transaction: { id: number | undefined; arrivals: { player: Player; kind: HoldingKind }[] };
  /** Only during a tick that has a command about hops. */
  hops: TickHops | undefined;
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
      slots: [],
      deaths: new Set(),
      gravestones: new Set(),
      groundStacks: new Set(),
      nodes: new Set(),
    },
    newDeaths: [],
    joined: new Set(),
    imported: new Set(),
    erased: new Set(),
    formerNames: [],
    hops: [],
    parcels: [],
    learnedItems: [],
  };
}
