// The world workload. Per 2,000 players and per tick: everyone moves, 500 item movements, and 5 deaths.
import type { Command, Position, Result } from "@sexton/protocol";
import { type Rules, rollBetween, seedRandom } from "@sexton/sim";
import { v7 as uuid } from "uuid";
import { type Game, GEAR, SUPPLIES, variantOf, zipf } from "./game.ts";

const PER_2000 = { gathers: 100, mobKills: 100, drops: 200, pickups: 100, deaths: 5 };
/** Stacks a tick that nobody picks up: 200 of loot and drops, and about 37 a death. */
const STACKS_LEFT_PER_2000 = 385;
const GROUND_AIMED_AT = 64_500;
const GRAVESTONE_TICKS = 20;
/** One player in ten does the dying, so that the others keep what they gather. */
const VICTIM_SHARE = 10;
const ROLL_STEPS = 1_000_000;

/** Timers that hold the ground just under its cap, whatever the number of players. */
export function rulesFor(
  players: number,
): Pick<Rules, "groundDespawnTicks" | "lootProtectionTicks" | "gravestoneTicks"> {
  const groundDespawnTicks = Math.floor(GROUND_AIMED_AT / ((STACKS_LEFT_PER_2000 * players) / 2000));
  return {
    groundDespawnTicks,
    lootProtectionTicks: Math.ceil(groundDespawnTicks / 2),
    gravestoneTicks: GRAVESTONE_TICKS,
  };
}

/** After this many ticks the ground is full, and as much despawns as arrives. */
export const warmUpTicks = (players: number) => rulesFor(players).groundDespawnTicks + GRAVESTONE_TICKS + 10;

interface Ore {
  playerId: string;
  itemId: string;
}

const repeat = <T>(times: number, make: (i: number) => T) => Array.from({ length: times }, (_, i) => make(i));
const onHills = (x: number, z: number): Position => ({ x, y: 20 + 9 * Math.sin(x / 37) * Math.cos(z / 53), z });

export class Workload {
  readonly playerIds: string[];
  readonly #game: Game;
  readonly #random = seedRandom(1);
  readonly #rankAt: (share: number) => number;
  /** Each rock's variant, by its id. */
  readonly #rocks: Map<string, number>;
  #positions: Position[];
  /** Ores that players hold, and ores that their owners could pick up again. Both are learned from results. */
  readonly #carried: Ore[] = [];
  #dropped: (Ore & { entityId: string })[] = [];
  readonly #beingPickedUp = new WeakMap<Command, Ore>();
  #nextNode = 0;
  #nextVictim = 0;

  constructor(game: Game, players: number) {
    this.#game = game;
    this.#rankAt = zipf(game.variants);
    this.playerIds = repeat(players, game.playerId);
    this.#rocks = new Map(repeat(players, (i) => [`rock-${i}`, this.#rank()]));
    this.#positions = repeat(players, () => this.#anywhere());
  }

  setUp(): Command[] {
    return this.playerIds.flatMap((playerId, i): Command[] => {
      const nodeId = `rock-${i}`;
      return [
        { type: "player.join", playerId, name: `Player ${i}`, position: this.#positions[i] },
        { type: "item.grant", playerId, itemId: "coins", quantity: 1000 },
        { type: "resource.place", nodeId, resourceId: this.#ofRock("iron_rock", nodeId), position: this.#anywhere() },
      ];
    });
  }

  /** As the typed client would send them: every command but a move has a time-ordered id. */
  nextTick(): Command[] {
    const players = this.playerIds.length;
    const count = (kind: keyof typeof PER_2000) => Math.round((PER_2000[kind] * players) / 2000);
    this.#positions = this.#positions.map((from) => (this.#game.walks ? this.#step(from) : this.#anywhere()));
    const moves = this.#positions.map(
      (position, i): Command => ({ type: "player.move", playerId: this.#player(i), position }),
    );
    const gather = (): Command => ({
      type: "resource.gather",
      playerId: this.#worker(),
      nodeId: `rock-${this.#nextNode++ % players}`,
    });
    const killMob = (): Command => ({
      type: "mob.kill",
      npcId: this.variant("goblin"),
      position: this.#anywhere(),
      killerId: this.#worker(),
    });
    const actions: Command[] = [
      ...repeat(count("gathers"), gather),
      ...repeat(count("mobKills"), killMob),
      ...this.#carried.splice(0, count("drops")).map((ore): Command => ({ type: "item.drop", ...ore, quantity: 1 })),
      ...repeat(count("deaths"), () => this.#death()).flat(),
    ].map((command) => ({ ...command, id: uuid() }));
    const pickups = this.#dropped.splice(-count("pickups")).map(({ playerId, itemId, entityId }) => {
      const command: Command = { type: "item.pickup", playerId, entityId, id: uuid() };
      this.#beingPickedUp.set(command, { playerId, itemId });
      return command;
    });
    this.#dropped = this.#dropped.slice(-count("pickups"));
    return moves.concat(actions, pickups);
  }

  learn(commands: readonly Command[], results: readonly Result[]): void {
    commands.forEach((command, i) => {
      const result = results[i];
      if (!result?.ok) return;
      const pickedUp = this.#beingPickedUp.get(command);
      if (pickedUp) this.#carried.push(pickedUp);
      if (command.type === "resource.gather")
        this.#carried.push({ playerId: command.playerId, itemId: this.#ofRock("iron_ore", command.nodeId) });
      if (command.type === "item.drop" && command.itemId && "entityIds" in result) {
        const { playerId, itemId } = command;
        for (const entityId of result.entityIds) this.#dropped.push({ playerId, itemId, entityId });
      }
    });
  }

  /** Dresses a player in all 11 slots, and fills all but the 3 inventory slots that their kept items take. */
  outfit(playerId: string): Command[] {
    const give = (itemIds: string[], quantity: number): Command => ({
      type: "item.exchange",
      reason: "bank",
      moves: itemIds.map((itemId) => ({ to: playerId, itemId, quantity })),
    });
    const [gear = [], supplies = []] = [GEAR, SUPPLIES].map((kinds) => kinds.map((kind) => this.variant(kind)));
    return [
      give(gear, 1),
      ...gear.map((itemId): Command => ({ type: "item.equip", playerId, itemId })),
      give(supplies, 5),
    ];
  }

  /** One of the game's variants of an item or a mob. */
  variant(id: string): string {
    return variantOf(id, this.#rank());
  }

  #rank(): number {
    return this.#rankAt(rollBetween(this.#random, 0, ROLL_STEPS) / ROLL_STEPS);
  }

  #ofRock(id: string, nodeId: string): string {
    return variantOf(id, this.#rocks.get(nodeId) ?? 0);
  }

  #death(): Command[] {
    const victim = this.#player(this.#nextVictim++ % (this.playerIds.length / VICTIM_SHARE));
    return [...this.outfit(victim), { type: "player.kill", playerId: victim, killedBy: "Goblin" }];
  }

  #worker(): string {
    const players = this.playerIds.length;
    return this.#player(rollBetween(this.#random, players / VICTIM_SHARE, players - 1));
  }

  #player(index: number): string {
    return this.playerIds[index] ?? "";
  }

  #anywhere(): Position {
    const coordinate = () => rollBetween(this.#random, -1000, 1000) + 0.5;
    const [x, z] = [coordinate(), coordinate()];
    return this.#game.walks ? onHills(x, z) : { x, y: 0, z };
  }

  #step({ x, z }: Position): Position {
    return onHills(x + rollBetween(this.#random, -2, 2), z + rollBetween(this.#random, -2, 2));
  }
}
