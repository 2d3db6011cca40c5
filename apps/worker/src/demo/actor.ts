import type { Position } from "@sexton/protocol";
import {
  clampPosition,
  containerKind,
  type ItemDefinition,
  type Player,
  parcelsIn,
  roomFor,
  type SlottedParcel,
  slotRules,
  type World,
} from "@sexton/sim";
import { distance } from "./atlas.ts";
import type { Dice } from "./dice.ts";
import type { Bot, Script, Stage } from "./stage.ts";

const RUN_TILES_PER_TICK = 2;
const TELEPORT_BEYOND_TILES = 100;
const TELEPORT_MISS_TILES = 15;
const PICKS_FOR_COMPANY = 6;

/** A player as their scripts see them. A script only runs while its player is online, alive and not duelling. */
export class Actor {
  readonly stage: Stage;
  readonly bot: Bot;
  readonly playerId: string;
  readonly dice: Dice;

  constructor(stage: Stage, bot: Bot) {
    this.stage = stage;
    this.bot = bot;
    this.playerId = bot.playerId;
    this.dice = stage.dice;
  }

  get world(): World {
    return this.stage.world;
  }

  get player(): Player {
    const player = this.world.players.get(this.playerId);
    if (!player) throw new Error(`The script of ${this.playerId} ran while they were offline`);
    return player;
  }

  get freeSlots(): number {
    return Math.max(0, this.world.catalog.rules.inventorySlots - this.player.holdings.inventory.length);
  }

  /** A container that the world lacks holds nothing. */
  heldIn(container: string | undefined): readonly SlottedParcel[] {
    return container === undefined ? [] : parcelsIn(this.player.holdings, containerKind(container));
  }

  freeSlotsIn(container: string): number {
    return Math.max(0, slotRules(this.world, containerKind(container)).slots - this.heldIn(container).length);
  }

  roomFor(itemId: string): number {
    return roomFor(this.world, this.player, { itemId, stacked: false });
  }

  /** The definition of what is in each inventory slot. */
  carried(): ItemDefinition[] {
    return this.player.holdings.inventory.flatMap(({ itemId }) => this.world.catalog.items.get(itemId) ?? []);
  }

  /** Something within the player's means, from a list in order of price. */
  afford(items: readonly ItemDefinition[]): ItemDefinition | undefined {
    const rank = this.bot.wealth * 0.7 + this.dice.fraction() * 0.3;
    return items[Math.floor(rank * items.length)];
  }

  /** Another player, near for preference, who is free to be drawn into something this tick. */
  findCompany(): Actor | undefined {
    const { stage } = this;
    const bot = this.dice.bestOf(PICKS_FOR_COMPANY, stage.bots, (other) => {
      const player = other === this.bot || stage.isClaimed(other) ? undefined : stage.active(other);
      return player ? distance(player.position, this.player.position) : Number.POSITIVE_INFINITY;
    });
    return bot && stage.claim(bot) ? new Actor(stage, bot) : undefined;
  }

  *wait(leastTicks: number, mostTicks: number): Script {
    for (let left = this.dice.between(leastTicks, mostTicks); left > 0; left--) yield [];
  }

  *travelTo(destination: Position): Script {
    // The centre of a tile on the map's edge is out of bounds, and could never be reached.
    const target = clampPosition(destination, this.world.catalog.rules.worldBounds);
    const { playerId } = this;
    const { position: start } = this.player;
    if (start.layer !== target.layer || distance(start, target) > TELEPORT_BEYOND_TILES) {
      yield [{ type: "player.move", playerId, position: this.stage.atlas.near(target, TELEPORT_MISS_TILES) }];
    }
    const stride = (from: number, to: number) =>
      Math.abs(to - from) <= RUN_TILES_PER_TICK ? to : from + Math.sign(to - from) * RUN_TILES_PER_TICK;
    while (distance(this.player.position, target) > 0) {
      const { x, z } = this.player.position;
      yield [
        { type: "player.move", playerId, position: { ...target, x: stride(x, target.x), z: stride(z, target.z) } },
      ];
    }
  }
}
