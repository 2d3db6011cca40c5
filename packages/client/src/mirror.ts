import type {
  EventOf,
  GravestoneView,
  GroundItemView,
  HoldingsChange,
  PlayerView,
  ResourceView,
  SlotChange,
  Snapshot,
  WorldEvent,
} from "@sexton/protocol";
import type { Update } from "./follow.ts";
import { KnownSlots, type PlayerSlots } from "./slots.ts";
import { type Tile, tileKeyOf } from "./tile.ts";

type Items = PlayerView["inventory"];

/**
 * A copy of the live world, kept exact by giving `apply` everything that `follow` yields.
 *
 * It holds the players who are online. Their inventories and deliveries have one entry an item, and `slots` tells where
 * each unit is. Their positions are those of the last join, death or respawn.
 * A record is replaced when it changes, never edited, so one that you hold stays as it was.
 */
export class Mirror {
  /** The `seq` and the tick of the last update applied. */
  seq = 0;
  tick = 0;
  readonly #players = new Map<string, PlayerView>();
  readonly #slots = new Map<string, KnownSlots>();
  readonly #gravestones = new Map<string, GravestoneView>();
  readonly #groundItems = new Map<string, GroundItemView>();
  readonly #resources = new Map<string, ResourceView>();
  /** Stacks by tile, oldest first. */
  readonly #piles = new Map<string, Map<string, GroundItemView>>();

  readonly players: ReadonlyMap<string, PlayerView> = this.#players;
  readonly gravestones: ReadonlyMap<string, GravestoneView> = this.#gravestones;
  /** Protected stacks included, and no unit's id or data. Use `pile` for what one player may see. */
  readonly groundItems: ReadonlyMap<string, GroundItemView> = this.#groundItems;
  readonly resources: ReadonlyMap<string, ResourceView> = this.#resources;

  constructor(snapshot?: Snapshot) {
    if (snapshot) this.#reset(snapshot);
  }

  /** Events already applied, those of test deaths and those of unknown types change nothing. */
  apply(update: Update): void {
    if (update.type === "SNAPSHOT") this.#reset(update);
    else if (update.seq > this.seq) {
      this.seq = update.seq;
      this.tick = update.tick;
      if (update.test) return;
      this.#applyToPlayers(update);
      this.#applyToGround(update);
      this.#applyToGravestonesAndResources(update);
    }
  }

  /** The stacks on a tile, newest first; with `viewerId`, only those that player may see. */
  pile(tile: Tile, viewerId?: string): GroundItemView[] {
    const stacks = [...(this.#piles.get(tileKeyOf(tile))?.values() ?? [])].reverse();
    if (viewerId === undefined) return stacks;
    return stacks.filter((stack) => stack.lootProtectionTick === undefined || stack.droppedBy === viewerId);
  }

  /** What an online player holds in each slot, with the ids and data of their units. */
  slots(playerId: string): PlayerSlots | undefined {
    const [player, known] = [this.#players.get(playerId), this.#slots.get(playerId)];
    return player && known && { inventory: known.inventory, equipment: player.equipment, containers: known.containers };
  }

  /**
   * Snapshots and joins leave out containers, so this reads a player's: when they open their bank, say. `slots` then has
   * them, kept up by events, until the player's next join or the next snapshot. Does nothing for one who is offline.
   */
  async loadContainers(
    sexton: { player(playerId: string): Promise<PlayerView | undefined> },
    playerId: string,
  ): Promise<void> {
    const known = this.#slots.get(playerId);
    if (!known) return;
    const player = await sexton.player(playerId);
    // After a snapshot or a join in the meantime, the read may be older than the first event that the mirror has.
    if (known === this.#slots.get(playerId)) known.loadContainers(player?.containers);
    else await this.loadContainers(sexton, playerId);
  }

  #reset({ seq, tick, players, gravestones, groundItems, resources }: Snapshot): void {
    this.seq = seq;
    this.tick = tick;
    for (const records of [
      this.#players,
      this.#slots,
      this.#gravestones,
      this.#groundItems,
      this.#resources,
      this.#piles,
    ]) {
      records.clear();
    }
    for (const player of players) this.#putPlayer(player);
    for (const gravestone of gravestones) this.#gravestones.set(gravestone.gravestoneId, gravestone);
    // Events never tell them, and a stack should be the same however the mirror learned of it.
    for (const { instanceId: _id, data: _data, ...stack } of groundItems) this.#putStack(stack);
    for (const resource of resources) this.#resources.set(resource.nodeId, resource);
  }

  #applyToPlayers(event: WorldEvent): void {
    const players = this.#players;
    switch (event.type) {
      case "PLAYER_STATE":
        this.#putPlayer(event.player);
        break;
      case "PLAYER_LEFT":
        this.#dropPlayer(event.playerId);
        break;
      case "PLAYER_RENAMED":
        revise(players, event.playerId, () => ({ name: event.name }));
        break;
      // Only a player who is offline can be erased.
      case "PLAYER_ERASED":
        this.#dropPlayer(event.playerId);
        break;
      case "PLAYER_SET_DEAD":
        revise(players, event.playerId, ({ position }) => ({
          dead: event.isDead,
          position: event.deathPosition ?? position,
        }));
        break;
      case "PLAYER_RESPAWNED":
        revise(players, event.playerId, () => ({ position: event.spawnPosition }));
        break;
      case "DEATH_LOCK_OPENED":
        revise(players, event.playerId, ({ locks }) => ({ locks: [...locks, event.deathId] }));
        break;
      case "DEATH_LOCK_CLEARED":
        revise(players, event.playerId, ({ locks }) => ({ locks: locks.filter((id) => id !== event.deathId) }));
        break;
      case "HOLDINGS_CHANGED":
        if (event.to !== undefined) this.#changeHoldings(event.to, event);
    }
  }

  #changeHoldings(playerId: string, { changes, slots }: { changes: HoldingsChange[]; slots?: SlotChange[] }): void {
    revise(this.#players, playerId, (player) => changeHoldings(player, changes, slots));
    // An event from before slots existed leaves them unknown.
    if (!slots) this.#slots.delete(playerId);
    else for (const change of slots) this.#slots.get(playerId)?.apply(change);
  }

  #applyToGround(event: WorldEvent): void {
    switch (event.type) {
      case "ITEM_DROPPED":
      case "ITEM_REVEALED":
        this.#putStack(stackAfter(event));
        break;
      case "ITEM_PICKUP":
      case "ITEM_REMOVED":
        this.#shrinkStack(event.entityId, event.remaining);
        break;
      case "ITEM_DESPAWNED":
        this.#shrinkStack(event.itemId, event.remaining);
    }
  }

  #applyToGravestonesAndResources(event: WorldEvent): void {
    switch (event.type) {
      case "GRAVESTONE_SPAWNED": {
        const { gravestoneId, deathId, playerId, position, lootItemCount, expiresAtTick, paused } = event;
        this.#gravestones.set(gravestoneId, {
          gravestoneId,
          deathId,
          playerId,
          position,
          lootItemCount,
          expiresAtTick,
          ...(paused && { paused }),
        });
        break;
      }
      case "GRAVESTONE_UPDATED": {
        const { gravestoneId, lootItemCount, expiresAtTick, paused } = event;
        const known = this.#gravestones.get(gravestoneId);
        if (!known) break;
        const { paused: _was, ...rest } = known;
        this.#gravestones.set(gravestoneId, { ...rest, lootItemCount, expiresAtTick, ...(paused && { paused }) });
        break;
      }
      case "GRAVESTONE_REMOVED":
        this.#gravestones.delete(event.gravestoneId);
        break;
      case "RESOURCE_PLACED": {
        const { entityId: nodeId, resourceType: resourceId, position } = event;
        this.#resources.set(nodeId, { nodeId, resourceId, position, depleted: false, depletedAtTick: null });
        break;
      }
      case "RESOURCE_REMOVED":
        this.#resources.delete(event.entityId);
        break;
      case "RESOURCE_DEPLETED":
        revise(this.#resources, event.entityId, () => ({ depleted: true, depletedAtTick: event.tick }));
        break;
      case "RESOURCE_RESPAWNED":
        revise(this.#resources, event.entityId, () => ({ depleted: false, depletedAtTick: null }));
    }
  }

  #putPlayer(player: PlayerView): void {
    const { playerId, online, inventory, delivery } = player;
    if (!online) {
      this.#dropPlayer(playerId);
      return;
    }
    this.#players.set(playerId, { ...player, inventory: totals(inventory), delivery: totals(delivery) });
    this.#slots.set(playerId, new KnownSlots(player));
  }

  #dropPlayer(playerId: string): void {
    this.#players.delete(playerId);
    this.#slots.delete(playerId);
  }

  #putStack(stack: GroundItemView): void {
    const tileKey = tileKeyOf(stack.position);
    this.#groundItems.set(stack.entityId, stack);
    this.#piles.set(tileKey, (this.#piles.get(tileKey) ?? new Map()).set(stack.entityId, stack));
  }

  #shrinkStack(entityId: string, remaining: number): void {
    const stack = this.#groundItems.get(entityId);
    if (!stack) return;
    if (remaining > 0) {
      this.#putStack({ ...stack, quantity: remaining });
      return;
    }
    const tileKey = tileKeyOf(stack.position);
    const pile = this.#piles.get(tileKey);
    if (pile?.delete(entityId) && pile.size === 0) this.#piles.delete(tileKey);
    this.#groundItems.delete(entityId);
  }
}

function revise<T>(records: Map<string, T>, id: string, change: (record: T) => Partial<T>): void {
  const record = records.get(id);
  if (record) records.set(id, { ...record, ...change(record) });
}

function stackAfter(event: EventOf<"ITEM_DROPPED" | "ITEM_REVEALED">): GroundItemView {
  const { entityId, itemId, remaining: quantity, position, despawnTick, droppedBy, lootProtectionTick } = event;
  return {
    entityId,
    itemId,
    quantity,
    position,
    despawnTick,
    ...(droppedBy !== undefined && { droppedBy }),
    ...(lootProtectionTick !== undefined && { lootProtectionTick }),
  };
}

/** One entry an item, without those that sum to nothing. */
function totals(items: Items): Items {
  const sums = new Map<string, number>();
  for (const { itemId, quantity } of items) sums.set(itemId, (sums.get(itemId) ?? 0) + quantity);
  return [...sums].flatMap(([itemId, quantity]) => (quantity === 0 ? [] : [{ itemId, quantity }]));
}

function changeHoldings(player: PlayerView, changes: HoldingsChange[], slots: SlotChange[] = []): Partial<PlayerView> {
  const after = (items: Items, applies: (change: HoldingsChange) => boolean) =>
    totals([...items, ...changes.filter(applies).map(({ itemId, delta }) => ({ itemId, quantity: delta }))]);

  const equipment = { ...player.equipment };
  // A swap is two changes to one slot, in either order, so each slot's changes are summed together.
  for (const { slot } of changes) {
    if (slot === undefined) continue;
    const before = player.equipment[slot];
    const [worn] = after(before ? [before] : [], (change) => change.slot === slot);
    if (worn) equipment[slot] = worn;
    else delete equipment[slot];
  }
  // Only these tell of a worn unit's id and data.
  for (const { slot, item } of slots) if (typeof slot === "string" && item) equipment[slot] = item;
  return {
    equipment,
    inventory: after(player.inventory, ({ container }) => container === "inventory"),
    delivery: after(player.delivery, ({ container }) => container === "delivery"),
  };
}
