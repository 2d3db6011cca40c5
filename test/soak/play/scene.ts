// Chooses the subjects of random commands: mostly ones that exist, so that most commands get past their checks.
import {
  type Death,
  EQUIPMENT_SLOTS,
  type EquipmentSlot,
  type Gravestone,
  type GroundStack,
  type ItemStack,
  MAX_STACK,
  type Player,
  type Position,
  type World,
} from "@sexton/sim";
import { ARENA, TOWN, WILDERNESS } from "@sexton/sim/testing";
import type { Dice } from "../../../apps/worker/src/demo/dice.ts";
import { ITEM_IDS } from "./catalogs.ts";

/** Ids that a careless store or index would confuse with something else. */
const AWKWARD_IDS = ["__proto__", "death_1", "grant", "1", "1.0", "a'b\"c\n", "nul\0byte", "🐉 Ω"];
const SPOTS = [TOWN, TOWN, TOWN, WILDERNESS, WILDERNESS, ARENA];
const MISTAKE_ODDS = 0.03;

export class Scene {
  readonly dice: Dice;
  readonly #world: World;
  readonly #population: number;
  readonly #players: Player[];
  readonly #dead: Player[];
  readonly #active: Player[];
  readonly #duellists: Player[];
  readonly #stacks: GroundStack[];
  readonly #gravestones: Gravestone[];
  readonly #deaths: Death[];

  /** The world as it stands before a tick. Commands later in that tick will find some of it gone. */
  constructor(dice: Dice, world: World, population: number) {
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
    const index = this.dice.between(0, this.#population - 1);
    return (index % 2 === 1 && AWKWARD_IDS[index >> 1]) || `p${index}`;
  }

  #among(players: Player[]): string {
    if (this.dice.chance(MISTAKE_ODDS * 2)) return this.anyone();
    return this.dice.pick(this.dice.chance(MISTAKE_ODDS) ? this.#players : players)?.playerId ?? this.anyone();
  }

  active = () => this.#among(this.#active);
  dead = () => this.#among(this.#dead);
  duellist = () => this.#among(this.#duellists);

  quantity(): number {
    if (this.dice.chance(0.02)) return MAX_STACK - this.dice.between(0, 3);
    return this.dice.between(1, this.dice.chance(0.8) ? 2 : 40);
  }

  item(): ItemStack {
    return { itemId: this.dice.pick(ITEM_IDS) ?? "", quantity: this.quantity() };
  }

  /** Some of what is listed, and now and then one unit too many. */
  partOf(items: readonly ItemStack[] = []): ItemStack {
    const { itemId, quantity: all } = this.dice.pick(items) ?? this.item();
    const quantity = this.dice.chance(0.5) ? all : this.dice.between(1, all);
    return { itemId, quantity: Math.min(MAX_STACK, quantity + Number(this.dice.chance(0.1))) };
  }

  holding(): ItemStack & { playerId: string } {
    const playerId = this.active();
    return { playerId, ...this.partOf(this.#world.players.get(playerId)?.holdings.inventory) };
  }

  wearable(): { playerId: string; itemId: string } {
    const unwearable = ({ itemId }: ItemStack) => Number(!this.#world.catalog.items.get(itemId)?.equipSlot);
    const { playerId, itemId } = this.dice.bestOf(2, [this.holding(), this.holding()], unwearable) ?? this.holding();
    return { playerId, itemId };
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
    return { x: x + this.dice.between(0, this.#population >> 4), y, z };
  }

  pickup(): { playerId: string; entityId: string } {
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

  nodeId(): string {
    return `node-${this.dice.between(0, this.#population >> 2)}`;
  }
}
