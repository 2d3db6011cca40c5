// Chooses the subjects of random commands: mostly ones that exist, so that most commands get past their checks.

import {
  type CommandOf,
  type CommandType,
  EQUIPMENT_SLOTS,
  type EquipmentSlot,
  type ItemData,
  type ItemStack,
  MAX_STACK,
  type Position,
} from "@sexton/protocol";
import {
  type Death,
  type Gravestone,
  type GroundStack,
  groundSerial,
  type Player,
  protectedFor,
  toItem,
  type World,
} from "@sexton/sim";
import { ARENA, TOWN, WILDERNESS } from "@sexton/sim/testing";
import type { Dice } from "../../../apps/worker/src/demo/dice.ts";
import { CONTAINER_NAMES, ITEM_IDS, LAYERS } from "./catalogs.ts";
import type { Neighbour } from "./neighbour.ts";

/** Ids that a careless store or index would confuse with something else. */
const AWKWARD_IDS = ["__proto__", "death_1", "grant", "1", "1.0", "a'b\"c\n", "nul\0byte", "🐉 Ω"];
const SPOTS = [TOWN, TOWN, TOWN, WILDERNESS, WILDERNESS, ARENA];
const MISTAKE_ODDS = 0.03;
const AWKWARD_DATA = ["{}", '{"__proto__":{"a":1}}', '{"z":[null,1.0,-1e21],"1":"\\ud800\\u0000"}', '{"by":"🐉 \'"}'];

type Entry = ItemStack & { slot?: number };

/** Units as a command names them where they are held. */
export interface Held extends Pick<ItemStack, "itemId" | "quantity"> {
  playerId: string;
  container?: string;
  slot?: number;
}

export interface PastRestore {
  deathId: string;
  restoreId?: string;
  items: ItemStack[];
}

/** Units of one player's death that another set out to pick up. */
export interface Theft extends ItemStack {
  by: string;
  ownerId: string;
  deathId: string;
}

const THEFTS_REMEMBERED = 5;

export type Fields<Type extends CommandType> = Omit<CommandOf<Type>, "type" | "actor" | "reason"> & { reason?: string };

export type Plays = { [Type in CommandType]: [weight: number, make: (scene: Scene) => Fields<Type>] };

/** What the game knows that the world's memory doesn't show. */
export interface Knowledge {
  neighbour: Neighbour;
  /** The id of the restore that the world is fenced by. */
  fence?: string;
  /** The latest, most of whose deaths have left memory. */
  restores?: readonly PastRestore[];
  /** The scene adds to these. */
  thefts?: Theft[];
}

export class Scene {
  readonly dice: Dice;
  readonly neighbour: Neighbour;
  readonly fence: string | undefined;
  readonly #world: World;
  readonly #population: number;
  readonly #players: Player[];
  readonly #dead: Player[];
  readonly #active: Player[];
  readonly #duellists: Player[];
  readonly #stacks: GroundStack[];
  readonly #gravestones: Gravestone[];
  readonly #deaths: Death[];
  readonly #restores: readonly PastRestore[];
  readonly #thefts: Theft[];

  /** The world as it stands before a tick. Commands later in that tick will find some of it gone. */
  constructor(
    dice: Dice,
    world: World,
    population: number,
    { neighbour, fence, restores = [], thefts = [] }: Knowledge,
  ) {
    this.neighbour = neighbour;
    this.fence = fence;
    this.#thefts = thefts;
    this.#restores = restores;
    this.dice = dice;
    this.#world = world;
    this.#population = population;
    this.#players = [...world.players.values()];
    this.#dead = this.#players.filter((player) => player.deathId !== null);
    this.#active = this.#players.filter((player) => player.deathId === null && player.online && !player.test);
    this.#duellists = this.#players.filter((player) => player.duelOpponentId !== null);
    this.#stacks = [...world.groundStacks.values()];
    this.#gravestones = [...world.gravestones.values()];
    this.#deaths = [...world.deaths.values()];
  }

  maybe<T>(odds: number, make: () => T): T | undefined {
    return this.dice.chance(odds) ? make() : undefined;
  }

  /** Any of the world's population, whether or not they have ever joined. */
  anyone(): string {
    if (this.dice.chance(0.1)) return this.#importedAt(this.dice.between(0, this.#world.tick));
    const index = this.dice.between(0, this.#population - 1);
    return (index % 2 === 1 && AWKWARD_IDS[index >> 1]) || `p${index}`;
  }

  /** Mostly one that nobody has, now and then one that was imported or has played. */
  toImport(): string {
    return this.dice.chance(0.8) ? this.#importedAt(this.#world.tick + 1) : this.anyone();
  }

  #importedAt(tick: number): string {
    return `i${tick}-${this.dice.between(0, this.#population >> 5)}`;
  }

  #among(players: Player[]): string {
    if (this.dice.chance(MISTAKE_ODDS * 2)) return this.anyone();
    return this.dice.pick(this.dice.chance(MISTAKE_ODDS) ? this.#players : players)?.playerId ?? this.anyone();
  }

  active = () => this.#among(this.#active);
  dead = () => this.#among(this.#dead);
  duellist = () => this.#among(this.#duellists);

  /** Known only of a player who is in memory. */
  travelOf(playerId: string): Player["travel"] {
    return this.#world.players.get(playerId)?.travel;
  }

  quantity(): number {
    if (this.dice.chance(0.02)) return MAX_STACK - this.dice.between(0, 3);
    return this.dice.between(1, this.dice.chance(0.8) ? 2 : 40);
  }

  item(): ItemStack {
    return { itemId: this.dice.pick(ITEM_IDS) ?? "", quantity: this.quantity() };
  }

  data(): ItemData {
    return this.dice.chance(0.1)
      ? JSON.parse(this.dice.pick(AWKWARD_DATA) ?? "{}")
      : { charges: this.dice.between(0, 999) };
  }

  /** What the game creates: often a unit with its own data. */
  newItem(): ItemStack {
    const item = this.item();
    const stacks = this.#world.catalog.items.get(item.itemId)?.stackable;
    return this.dice.chance(stacks ? MISTAKE_ODDS : 0.4)
      ? { itemId: item.itemId, quantity: 1, data: this.data() }
      : item;
  }

  /** Some of what is listed, and now and then one unit too many. */
  partOf(items: readonly ItemStack[] = []): ItemStack {
    const { itemId, quantity: all, instanceId } = this.dice.pick(items) ?? this.item();
    const quantity = this.dice.chance(0.5) ? all : this.dice.between(1, all);
    const part = { itemId, quantity: Math.min(MAX_STACK, quantity + Number(this.dice.chance(0.1))) };
    return instanceId !== undefined && this.dice.chance(0.9) ? { ...part, instanceId } : part;
  }

  /** Mostly one that the rules declare. */
  container(): string {
    const declared = Object.keys(this.#world.catalog.rules.containers);
    const any = [...CONTAINER_NAMES, "inventory", "equipment", "delivery"];
    return this.dice.pick(this.dice.chance(MISTAKE_ODDS * 2) ? any : declared) ?? "inventory";
  }

  /** Now and then one past the end. */
  slotIn(container = "inventory"): number {
    const { inventorySlots, containers } = this.#world.catalog.rules;
    const slots = new Map(Object.entries(containers)).get(container)?.slots ?? inventorySlots;
    return this.dice.between(0, this.dice.chance(0.1) ? slots : slots - 1);
  }

  /** Those that hold something. The inventory's name is left out. */
  #placesOf(playerId: string): [container: string | undefined, entries: Entry[]][] {
    const { inventory = [], equipment = {}, containers = {} } = this.#world.players.get(playerId)?.holdings ?? {};
    const others = Object.entries<Entry[]>({ ...containers, equipment: Object.values(equipment) });
    return [[undefined, inventory], ...others.filter(([, entries]) => entries.length > 0)];
  }

  /** A slot that is named was right before the tick, so it is often stale by its turn. Some were never right. */
  holding(elsewhereOdds = 0.5, slotOdds = 0.4): Held {
    const playerId = this.active();
    const places = this.#placesOf(playerId);
    const [container, entries] = (this.dice.chance(elsewhereOdds) ? this.dice.pick(places) : places[0]) ?? [
      undefined,
      [],
    ];
    const entry = this.dice.pick(entries);
    const { itemId, quantity } = this.partOf(entry && [entry]);
    const slot = this.maybe(slotOdds, () => (this.dice.chance(0.9) ? entry?.slot : this.slotIn(container)));
    return { playerId, itemId, quantity, container, slot };
  }

  /** Now and then one that lies on the ground, or none at all. */
  instance(): { playerId: string; instanceId: string } {
    const playerId = this.active();
    const entries = this.dice.chance(0.1) ? this.#stacks : this.#placesOf(playerId).flatMap(([, list]) => list);
    return { playerId, instanceId: this.dice.pick(entries.flatMap(({ instanceId }) => instanceId ?? [])) ?? "unknown" };
  }

  wearable(): Pick<Held, "playerId" | "itemId" | "slot"> {
    const unwearable = ({ itemId }: Held) => Number(!this.#world.catalog.items.get(itemId)?.equipSlot);
    const candidates = [this.holding(0), this.holding(0)];
    const { playerId, itemId, slot } = this.dice.bestOf(2, candidates, unwearable) ?? this.holding(0);
    return { playerId, itemId, slot };
  }

  worn(): { playerId: string; slot: EquipmentSlot } {
    const slotsOf = ({ holdings }: Player) => EQUIPMENT_SLOTS.filter((slot) => slot in holdings.equipment);
    const player = this.dice.bestOf(4, this.#active, (candidate) => -slotsOf(candidate).length);
    return { playerId: player?.playerId ?? this.anyone(), slot: (player && this.dice.pick(slotsOf(player))) ?? "ring" };
  }

  /** One of a few tiles, so that piles fill up and stacks merge. */
  position(): Position {
    if (this.dice.chance(0.01)) return { x: 1e7, y: -1e7, z: -0.5 };
    const { x, y, z } = this.dice.pick(SPOTS) ?? TOWN;
    return {
      x: x + this.dice.between(0, this.#population >> 4),
      y,
      z,
      ...this.maybe(0.15, () => ({ layer: this.dice.pick(LAYERS) })),
    };
  }

  pickup(): { playerId: string; entityId: string } {
    const theft = this.maybe(0.5, () => this.steal());
    if (theft) return theft;
    const stack = this.dice.pick(this.#stacks);
    // The next id belongs to a stack that an earlier command of this tick may make.
    const entityId = stack && this.dice.chance(0.9) ? stack.entityId : `ground_${this.#world.counters.groundStack + 1}`;
    return { playerId: (this.dice.chance(0.6) && stack?.droppedBy) || this.active(), entityId };
  }

  visit(): { playerId: string; gravestoneId: string } {
    const gravestone = this.dice.pick(this.#gravestones);
    return {
      playerId: gravestone && this.dice.chance(0.9) ? gravestone.playerId : this.active(),
      gravestoneId: gravestone?.gravestoneId ?? `gravestone_${this.#world.counters.gravestone + 1}`,
    };
  }

  /** A live death, one that settled lately, or one that this tick may bring. */
  death(): Pick<Death, "deathId"> & Partial<Death> {
    const live = this.maybe(0.5, () => this.dice.pick(this.#deaths));
    return live ?? { deathId: `death_${this.#world.counters.death + 2 - this.dice.between(0, this.#population)}` };
  }

  /** Leans to deaths that were looted or restored, so that one death is minted, reclaimed and restored again. */
  disputedDeath(restoredOdds: number): ReturnType<Scene["death"]> {
    const deathId = this.maybe(restoredOdds, () => this.pastRestore()?.deathId);
    if (deathId !== undefined) return { deathId };
    const disputes = ({ fates }: Death) => fates.filter(({ fate }) => fate === "taken" || fate === "restored").length;
    return this.maybe(0.4, () => this.dice.bestOf(4, this.#deaths, (death) => -disputes(death))) ?? this.death();
  }

  pastRestore(): PastRestore | undefined {
    return this.dice.pick(this.#restores);
  }

  /** A pickup from a death, by whoever may. */
  steal(): { playerId: string; entityId: string } | undefined {
    const death = this.dice.pick(this.#deaths.filter(({ groundItemIds, test }) => groundItemIds.length > 0 && !test));
    const stack = death && this.#world.groundStacks.get(groundSerial(this.dice.pick(death.groundItemIds) ?? ""));
    if (!death || !stack) return undefined;
    const { deathId, playerId: ownerId } = death;
    const by = protectedFor(stack) ?? this.active();
    if (by !== ownerId && this.#thefts.push({ ...toItem(stack), by, ownerId, deathId }) > THEFTS_REMEMBERED)
      this.#thefts.shift();
    return { playerId: by, entityId: stack.entityId };
  }

  theft(): Theft | undefined {
    return this.dice.pick(this.#thefts);
  }

  everythingOf(playerId: string): ItemStack[] {
    const delivery = this.#world.players.get(playerId)?.holdings.delivery ?? [];
    return [...delivery, ...this.#placesOf(playerId).flatMap(([, entries]) => entries)];
  }

  nodeId(): string {
    return `node-${this.dice.between(0, 2 + (this.#population >> 2))}`;
  }
}
