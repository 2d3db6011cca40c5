// The game server's part in the fleet's demo: it logs travellers in and hops them, with nothing but the client.
import { randomInt } from "node:crypto";
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient, type SextonClient, SextonError } from "@sexton/client";
import { DEMO_TRAVELLER_PREFIX, demoName } from "@sexton/worker";
import type { Logger } from "pino";
import { type DemoWorld, MAX_PLAYERS_EACH } from "./worlds.ts";

const STAY_MS = [20_000, 90_000] as const;
/** The first hops are spread by this much, so that there is one to see at once. */
const FIRST_STAYS_APART_MS = 3000;
const RETRY_MS = 5000;

interface GameWorld {
  id: string;
  client: SextonClient;
}

export interface Travellers {
  /** Rejects on a bug, and never resolves. */
  failed: Promise<never>;
  stop(): Promise<unknown>;
}

export function startTravellers(running: DemoWorld[], token: string, count: number, log: Logger): Travellers {
  const worlds = running.map(({ id, worker }) => ({ id, client: createClient({ url: worker.url, token, world: id }) }));
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const journeys = Array.from({ length: count }, (_, index) =>
    new Traveller(index + 1, worlds, stopping.signal).travel(log),
  );
  return {
    failed: new Promise((_, reject) => void Promise.all(journeys).catch(reject)),
    stop() {
      stopping.abort();
      return Promise.allSettled(journeys);
    },
  };
}

/** Remembers nothing, so it carries on from wherever a restart, a call-back or a mend has left the character. */
class Traveller {
  readonly #number: number;
  readonly #playerId: string;
  readonly #name: string;
  readonly #worlds: GameWorld[];
  readonly #call: { signal: AbortSignal };

  constructor(number: number, worlds: GameWorld[], signal: AbortSignal) {
    this.#number = number;
    this.#playerId = DEMO_TRAVELLER_PREFIX + number;
    // Numbered on from the players who stay, so that nobody shares a name.
    this.#name = demoName(worlds.length * MAX_PLAYERS_EACH + number);
    this.#worlds = worlds;
    this.#call = { signal };
  }

  /** Ends when the signal aborts. */
  async travel(log: Logger): Promise<void> {
    const { signal } = this.#call;
    for (let stayMs = this.#number * FIRST_STAYS_APART_MS; !signal.aborted; stayMs = randomInt(...STAY_MS)) {
      try {
        const world = await this.#find();
        await (world ? this.#visit(world, stayMs) : sleep(RETRY_MS, undefined, { signal }));
      } catch (error) {
        if (signal.aborted) return;
        if (!(error instanceof SextonError)) throw error;
        log.warn({ playerId: this.#playerId }, error.message);
        await sleep(RETRY_MS, undefined, { signal }).catch(() => {});
      }
    }
  }

  /** The world's own demo plays them meanwhile. One who is then dead or duelling is refused the hop, and stays on. */
  async #visit(world: GameWorld, stayMs: number): Promise<void> {
    const playerId = this.#playerId;
    await world.client.send({ type: "player.join", playerId, name: this.#name }, this.#call);
    await sleep(stayMs, undefined, this.#call);
    await world.client.send({ type: "player.leave", playerId }, this.#call);
    const others = this.#worlds.filter((other) => other !== world);
    await this.#hop(world, others[randomInt(others.length)]);
  }

  /** Where they live, once a hop that was left halfway is finished. Undefined while it can't be. */
  async #find(): Promise<GameWorld | undefined> {
    const worlds = this.#worlds;
    const players = await Promise.all(worlds.map(({ client }) => client.player(this.#playerId, this.#call)));
    if (players.every((player) => !player)) return worlds[this.#number % worlds.length];
    const living = players.findIndex((player) => player && !player.away);
    if (living >= 0) return worlds[living];

    const hops = players.map((player) => player?.away?.hop ?? 0);
    const last = hops.indexOf(Math.max(...hops));
    const destination = worlds.find(({ id }) => id === players[last]?.away?.toWorld);
    return (await this.#hop(worlds[last], destination)) ? destination : undefined;
  }

  async #hop(from: GameWorld | undefined, to: GameWorld | undefined): Promise<boolean> {
    if (!from || !to) return false;
    return (await from.client.hop(this.#playerId, { toWorld: to.id, to: to.client, ...this.#call })).ok;
  }
}
