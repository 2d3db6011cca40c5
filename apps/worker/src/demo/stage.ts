import type { Command, Position } from "@sexton/protocol";
import type { Player, ResourceNode, World } from "@sexton/sim";
import { Atlas } from "./atlas.ts";
import { Dice } from "./dice.ts";
import { type Goods, goodsOf } from "./goods.ts";
import { demoName } from "./names.ts";

export const DEMO_PLAYER_PREFIX = "demo-";
/** A traveller's id is this and a number. The demo plays one while they are online, but never logs them in. */
export const DEMO_TRAVELLER_PREFIX = "demo-traveller-";
const SURVEY_EVERY_TICKS = 25;

/** What a player is up to. Each `yield` is one tick's commands, and the world has moved on when it returns. */
export type Script = Generator<Command[], void, undefined>;

/** What the demo remembers of a player. All of it can be lost in a restart: the world holds what matters. */
export interface Bot {
  readonly playerId: string;
  readonly name: string;
  readonly isTraveller: boolean;
  /** From 0 to 1: how far up the price list they shop. */
  readonly wealth: number;
  script: Script | undefined;
  /** While offline, when to log in again. */
  returnTick: number;
  /** The last death that they have reacted to. */
  seenDeathId: string | null;
  /** Whether they have attacked another player since they last died, and so keep nothing. */
  skulled: boolean;
}

export interface Cast {
  count: number;
  /** The first player's number. Worlds that are shown together start at different ones. */
  first?: number;
  seed: number;
}

/** What the demo's players share. */
export class Stage {
  world: World;
  readonly dice: Dice;
  readonly atlas: Atlas;
  readonly goods: Goods;
  readonly bots: Bot[];
  readonly #claims = new Set<object>();
  readonly #travellerIds = new Set<string>();
  #survey: { tick: number; piles: Position[]; nodes: ResourceNode[] } | undefined;

  constructor(world: World, { count, first = 1, seed }: Cast) {
    this.world = world;
    // With the tick mixed in, play doesn't repeat itself after a restart.
    this.dice = new Dice(seed + world.tick);
    this.atlas = new Atlas(world.catalog, this.dice);
    this.goods = goodsOf(world.catalog);
    this.bots = Array.from({ length: count }, (_, index) =>
      this.#createBot(DEMO_PLAYER_PREFIX + (first + index), first + index),
    );
  }

  beginTick(world: World): void {
    this.world = world;
    this.#claims.clear();
    for (const playerId of world.players.keys()) {
      if (!playerId.startsWith(DEMO_TRAVELLER_PREFIX) || this.#travellerIds.has(playerId)) continue;
      this.#travellerIds.add(playerId);
      this.bots.push(this.#createBot(playerId, this.#travellerIds.size));
    }
  }

  /** Reserves a player, stack or node for this tick, so that two scripts don't act on it and get one refused. */
  claim(thing: object): boolean {
    return !this.#claims.has(thing) && Boolean(this.#claims.add(thing));
  }

  isClaimed(thing: object): boolean {
    return this.#claims.has(thing);
  }

  /** The bot's player, if they are free to act: online, alive and not duelling. */
  active({ playerId }: Bot): Player | undefined {
    const player = this.world.players.get(playerId);
    return player?.online && player.deathId === null && player.duelOpponentId === null ? player : undefined;
  }

  /** Lists to pick from. They are a little out of date, because making them visits the whole ground. */
  get survey(): { piles: Position[]; nodes: ResourceNode[] } {
    const { tick, piles, nodes } = this.world;
    if (!this.#survey || tick - this.#survey.tick >= SURVEY_EVERY_TICKS) {
      const places = [...piles.real.values()].flatMap(([oldest]) => oldest?.position ?? []);
      this.#survey = { tick, piles: places, nodes: [...nodes.values()] };
    }
    return this.#survey;
  }

  #createBot(playerId: string, number: number): Bot {
    const deathId = this.world.players.get(playerId)?.deathId ?? null;
    return {
      playerId,
      name: demoName(number),
      isTraveller: playerId.startsWith(DEMO_TRAVELLER_PREFIX),
      // Multiples of the golden ratio spread evenly, and give a player the same wealth in every run.
      wealth: (number * 0.618034) % 1,
      script: undefined,
      returnTick: this.world.tick + (deathId === null ? 0 : this.dice.between(50, 400)),
      seenDeathId: deathId,
      skulled: false,
    };
  }
}
