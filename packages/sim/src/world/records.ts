// The world's data. Every record is plain JSON, so it is stored, checkpointed and replayed as it is.
import type {
  DeathRules,
  DestructionCause,
  EquipmentSlot,
  FateKind,
  GravestoneRemovalCause,
  ItemStack,
  Position,
  ZoneType,
} from "@sexton/protocol";

/**
 * Units held somewhere. Stacked ones share a slot; the others take a slot each. The units remember this
 * themselves, so reading holdings needs no manifests and an item that stops stacking loses nothing.
 */
export interface Parcel extends ItemStack {
  stacked: boolean;
}

/** An entry of an inventory or a container. */
export interface SlottedParcel extends Parcel {
  /** Unset only until the end of the command that brought it, and in holdings stored before there were slots. */
  slot?: number;
  /** In a container, rises along the list, so that storage can keep each slot by itself and still restore the order. */
  arrival?: number;
}

export interface Holdings {
  /** One entry a slot, in order of arrival. */
  inventory: SlottedParcel[];
  equipment: Partial<Record<EquipmentSlot, Parcel>>;
  /** What the player is owed. Unbounded. */
  delivery: Parcel[];
  /** As the inventory, by name. Only those that hold something. */
  containers?: Record<string, SlottedParcel[]>;
}

export interface Player {
  playerId: string;
  name: string;
  /** Made by a test death, and kept apart from real players. */
  test: boolean;
  online: boolean;
  position: Position;
  /** The death that has this player dead. Null while they live. */
  deathId: string | null;
  /** When a dead player respawns: after the animation if online, when the lock goes stale if not. */
  respawnTick: number | null;
  lastDeathTick: number | null;
  duelOpponentId: string | null;
  holdings: Holdings;
  /** Made by `player.import`, which therefore skips them. */
  imported?: true;
  /** When staff last removed their names. What was written until then and can't be changed is masked when read. */
  erasedAtTick?: number;
  /** Absent until they first leave or arrive. */
  travel?: Travel;
}

/** Which character a player is, and where it is as far as this world knows. */
export interface Travel {
  home: string;
  hop: number;
  /** Null while they live here. */
  awayTo: string | null;
}

/** What became of some of the units that a player carried into a death, and since which tick. */
export interface Fate extends Parcel {
  fate: FateKind;
  tick: number;
  /** Who took them. */
  by?: string;
  cause?: DestructionCause;
  /** On restored units. `delivered` is the world's own doing or a cleared lock's, and `returned` is from a taker. */
  how?: "delivered" | "moved" | "returned" | "recreated" | "minted";
  /** The transaction of the restore or the confiscation. Those of the first release have none. */
  restoredIn?: number;
  /** On returned units: who had taken them. */
  takenBy?: string;
  /** On restored units that are copies: who had taken the originals. */
  mintedFor?: string;
  /** On a copy of a unit with an id: the original's. */
  copyOf?: string;
}

/** An item that a player died with, under the name and unit value of that day. */
export interface CarriedItem extends ItemStack {
  name: string;
  value: number;
}

export interface DeathLock {
  /** What was to be dropped and what was to be kept, as at the death. */
  items: Parcel[];
  keptItems: Parcel[];
  /** What the lock holds now, until the respawn empties both. */
  held: Parcel[];
  heldKept: Parcel[];
  /** Null while the lock is open. */
  clearedTick: number | null;
  /** What was worn, for as long as a gravestone may give it back. */
  worn?: Partial<Record<EquipmentSlot, ItemStack>>;
  rules?: DeathRules;
}

export interface Death {
  deathId: string;
  playerId: string;
  test: boolean;
  tick: number;
  timeMs: number;
  zoneType: ZoneType;
  position: Position;
  killedBy: string;
  killerId: string | null;
  wasOnline: boolean;
  carried: CarriedItem[];
  fates: Fate[];
  /** Null for a death in a duel or the arena. */
  lock: DeathLock | null;
  respawnedTick: number | null;
  /** The gravestone, while it stands. */
  gravestoneId: string | null;
  /** The ground stacks that hold units of this death now. */
  groundItemIds: string[];
}

export interface Gravestone {
  gravestoneId: string;
  deathId: string;
  playerId: string;
  test: boolean;
  position: Position;
  spawnedTick: number;
  /** Null once the owner has been warned. */
  warningTick: number | null;
  expiresAtTick: number;
  /** Set while it doesn't age. Its deadlines are as they were at this tick. */
  pausedAtTick?: number;
  items: Parcel[];
  /** Both are null while it stands. */
  removedTick: number | null;
  removalCause: GravestoneRemovalCause | null;
}

/** Part of a ground stack, with the death that dropped it, if any. */
export interface Lot {
  quantity: number;
  deathId?: string;
}

export interface GroundStack extends Parcel {
  entityId: string;
  /** The number in `entityId`. A newer stack has a higher one. */
  serial: number;
  test: boolean;
  tileKey: string;
  position: Position;
  /** Oldest first. Their quantities sum to the stack's. */
  lots: Lot[];
  despawnTick: number;
  droppedBy: string | null;
  /** The first tick at which anyone may take it. Null once it is public. */
  lootProtectionTick: number | null;
}

export interface ResourceNode {
  nodeId: string;
  resourceId: string;
  position: Position;
  /** Both are null unless the node is depleted. */
  depletedAtTick: number | null;
  respawnTick: number | null;
}

/** The last number issued of each kind. None is ever issued twice. */
export interface Counters {
  event: number;
  ledgerEntry: number;
  death: number;
  gravestone: number;
  groundStack: number;
  testPlayer: number;
}

/** The four 32-bit words of the random generator. */
export type RandomState = [number, number, number, number];

/** Everything that is live in a world, as lists. This is what a checkpoint holds and what start-up loads. */
export interface WorldState {
  tick: number;
  random: RandomState;
  counters: Counters;
  players: Player[];
  deaths: Death[];
  gravestones: Gravestone[];
  groundStacks: GroundStack[];
  nodes: ResourceNode[];
  /** Nodes of the manifests that the game removed, and that a start must not place again. */
  removedNodeIds?: string[];
}
