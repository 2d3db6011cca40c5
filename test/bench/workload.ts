// The world workload. Per 2,000 players and per tick: everyone moves, 500 item movements, and 5 deaths.
import { type Command, type Position, type Result, type Rules, rollBetween, seedRandom } from "@sexton/sim";
import { v7 as uuid } from "uuid";
import { GEAR, SUPPLIES } from "./game.ts";

const PER_2000 = { gathers: 100, mobKills: 100, drops: 200, pickups: 100, deaths: 5 };
/** Stacks a tick that nobody picks up: 200 of loot and drops, and about 37 a death. */
const STACKS_LEFT_PER_2000 = 385;
const GROUND_AIMED_AT = 64_500;
const GRAVESTONE_TICKS = 20;
/** One player in ten does the dying, so that the others keep what they gather. */
const VICTIM_SHARE = 10;

export const playerId = (index: number) => `player-${index}`;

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

/** Dresses a player in all 11 slots, and fills all but the 3 inventory slots that their kept items take. */
export function outfit(playerId: string): Command[] {
  const give = (itemIds: string[], quantity: number): Command => ({
    type: "item.exchange",
    reason: "bank",
    moves: itemIds.map((itemId) => ({ to: playerId, itemId, quantity })),
  });
  return [
    give(GEAR, 1),
    ...GEAR.map((itemId): Command => ({ type: "item.equip", playerId, itemId })),
    give(SUPPLIES, 5),
  ];
}

export class Workload {
  readonly #players: number;
  readonly #random = seedRandom(1);
  /** Players who hold an ore, and ores that their owners could pick up again. Both are learned from results. */
  readonly #carrying: string[] = [];
  #dropped: { playerId: string; entityId: string }[] = [];
  #nextNode = 0;
  #nextVictim = 0;

  constructor(players: number) {
    this.#players = players;
  }

  setUp(): Command[] {
    return Array.from({ length: this.#players }, (_, i): Command[] => [
      { type: "player.join", playerId: playerId(i), name: `Player ${i}`, position: this.#anywhere() },
      { type: "item.grant", playerId: playerId(i), itemId: "coins", quantity: 1000 },
      { type: "resource.place", nodeId: `rock-${i}`, resourceId: "iron_rock", position: this.#anywhere() },
    ]).flat();
  }

  /** As the typed client would send them: every command but a move has a time-ordered id. */
  nextTick(): Command[] {
    const count = (kind: keyof typeof PER_2000) => Math.round((PER_2000[kind] * this.#players) / 2000);
    const repeat = <T>(times: number, make: (i: number) => T) => Array.from({ length: times }, (_, i) => make(i));
    const moves = repeat(
      this.#players,
      (i): Command => ({ type: "player.move", playerId: playerId(i), position: this.#anywhere() }),
    );
    const actions: Command[] = [
      ...repeat(
        count("gathers"),
        (): Command => ({
          type: "resource.gather",
          playerId: this.#worker(),
          nodeId: `rock-${this.#nextNode++ % this.#players}`,
        }),
      ),
      ...repeat(
        count("mobKills"),
        (): Command => ({ type: "mob.kill", npcId: "goblin", position: this.#anywhere(), killerId: this.#worker() }),
      ),
      ...this.#carrying
        .splice(0, count("drops"))
        .map((playerId): Command => ({ type: "item.drop", playerId, itemId: "iron_ore", quantity: 1 })),
      ...this.#dropped.splice(-count("pickups")).map((stack): Command => ({ type: "item.pickup", ...stack })),
      ...repeat(count("deaths"), () => this.#death()).flat(),
    ];
    this.#dropped = this.#dropped.slice(-count("pickups"));
    return moves.concat(actions.map((command) => ({ ...command, id: uuid() })));
  }

  learn(commands: readonly Command[], results: readonly Result[]): void {
    commands.forEach((command, i) => {
      const result = results[i];
      if (!result?.ok) return;
      if (command.type === "resource.gather" || command.type === "item.pickup") this.#carrying.push(command.playerId);
      if (command.type === "item.drop" && "entityIds" in result) {
        for (const entityId of result.entityIds) this.#dropped.push({ playerId: command.playerId, entityId });
      }
    });
  }

  #death(): Command[] {
    const victim = playerId(this.#nextVictim++ % (this.#players / VICTIM_SHARE));
    return [...outfit(victim), { type: "player.kill", playerId: victim, killedBy: "Goblin" }];
  }

  #worker(): string {
    return playerId(rollBetween(this.#random, this.#players / VICTIM_SHARE, this.#players - 1));
  }

  #anywhere(): Position {
    const coordinate = () => rollBetween(this.#random, -1000, 1000) + 0.5;
    return { x: coordinate(), y: 0, z: coordinate() };
  }
}
