// Staff at work on a running fleet, with the code that the console and `sexton fleet check` run.
import { createClient } from "@sexton/client";
import { callBack, carryParcels, connectWorld, type FleetWorld, locate, mendFleet } from "@sexton/fleet";
import type { Command } from "@sexton/protocol";
import { addressOf } from "@sexton/sim";
import type { Dice } from "../../../apps/worker/src/demo/dice.ts";
import { STAFF, STAFF_TOKEN } from "../../harness/index.ts";
import { Finding, type Tally } from "../auditor/tally.ts";
import { type Game, PLAYER_IDS, UNIQUE_IDS } from "./game.ts";
import { type Interrupt, runInterrupted } from "./interruption.ts";
import type { Site } from "./site.ts";

/** Each gift is of an item of its own, so that it can be followed though it has no id. */
export const GIFTS = Array.from({ length: 500 }, (_, index) => `gift_${index}`);
/** No pause between the check's two reads, which gives a live hop the least time to get out of the way. */
const SETTLE = { settleMs: 0 };
const HOP_BEFORE_COMMAND_ODDS = 0.35;
const HOP_BEFORE_QUESTION_ODDS = 0.05;
/** With a slow machine's restart inside it. */
const REQUEST_TIMEOUT_MS = 60_000;

export type Work = "mends" | "call-backs" | "parcel runs";

export class Staff {
  /** By item: whom it was for. */
  readonly gifts = new Map<string, string>();
  /** The worlds without the bad lines. */
  readonly direct: FleetWorld[];
  readonly #worlds: FleetWorld[];
  readonly #sites: Site[];
  readonly #game: Game;
  readonly #dice: Dice;
  readonly #seen: Tally;
  readonly #unusedGifts = [...GIFTS];

  constructor(sites: Site[], game: Game, dice: Dice, seen: Tally) {
    const connect = ({ machine }: Site, workerUrl: string) =>
      connectWorld({ ...machine.entry, workerUrl, token: STAFF_TOKEN }, { timeoutMs: REQUEST_TIMEOUT_MS });
    this.direct = sites.map((site) => connect(site, site.machine.worker.url));
    this.#worlds = sites.map((site) => connect(site, site.url));
    this.#sites = sites;
    this.#game = game;
    this.#dice = dice;
    this.#seen = seen;
  }

  async workOnce(): Promise<void> {
    const task = this.#dice.weighted<() => Promise<unknown>>([
      [() => this.#compensate(), 6],
      [() => this.#restoreDeath(), 3],
      [() => this.#callBack(), 4],
      [() => this.#persist("parcel runs", (worlds) => carryParcels(worlds, STAFF)), 2],
      [() => this.mend(), 1],
    ]);
    await task?.();
  }

  /** `atStep` runs between two of its requests, and is told how many there have been. */
  mend(atStep?: (step: number) => Promise<void>) {
    return this.#persist("mends", (worlds) => mendFleet(worlds, STAFF, SETTLE), { atStep });
  }

  /** Mostly in a world that the player has left. */
  async #compensate(): Promise<void> {
    const [site, playerId, itemId] = [
      this.#dice.pick(this.#sites),
      this.#dice.pick(PLAYER_IDS),
      this.#unusedGifts.pop(),
    ];
    if (!site || !playerId || !itemId) return;
    const [client, quantity] = [clientOf(site), this.#dice.between(1, 9)];
    if (!(await client.send({ type: "staff.compensate", playerId, items: [{ itemId, quantity }], ...STAFF })).ok)
      return;
    this.#game.made.add(itemId, quantity);
    this.gifts.set(itemId, playerId);
    if ((await client.player(playerId))?.away) this.#seen.add("deliveries to an away player", 1);
  }

  /** Moves what still stands of it, units with ids too, to an owner who may have left since. */
  async #restoreDeath(): Promise<void> {
    const death = this.#dice.pick(this.#game.deaths);
    if (!death) return;
    const result = await clientOf(death.site).send({ type: "staff.restore", deathId: death.deathId, ...STAFF });
    if (result.ok) this.#seen.add("deaths restored", 1);
  }

  /** The game finishes the same hop meanwhile, as often as not. */
  async #callBack(): Promise<void> {
    const playerId = this.#dice.pick(this.#dice.chance(0.8) ? UNIQUE_IDS : PLAYER_IDS) ?? "";
    await this.#game.strand(playerId);
    const { characters } = await locate(this.#worlds, playerId);
    const between = characters.find(({ state }) => state === "between");
    if (!between?.fromWorld) return;
    const { home, hop, fromWorld } = between;
    const call = { playerId, home, hop, fromWorld };
    const answer = await this.#persist("call-backs", (worlds) => callBack(worlds, call, STAFF), { playerId });
    if (answer?.outcome === "unknown_world") throw new Finding(`A call-back knows no world ${answer.toWorld}`);
    if (answer) this.#seen.add(`call-backs that ended as ${answer.outcome}`, 1);
  }

  /** Runs it among live hops: often cut short and begun again, twice at once, or once more after it has ended. */
  async #persist<T>(
    work: Work,
    run: (worlds: FleetWorld[]) => Promise<T>,
    { playerId, atStep }: { playerId?: string; atStep?: (step: number) => Promise<void> } = {},
  ): Promise<T | undefined> {
    const dice = this.#dice;
    let steps = 0;
    const attempt = (diesAt: number) => {
      let commandMoments = 0;
      const interrupt: Interrupt = async (moment, command) => {
        if (moment === "before") await atStep?.(steps++);
        if (moment === "before") await this.#getInTheWay(work, command, playerId);
        if (!command || ++commandMoments !== diesAt) return undefined;
        this.#seen.add(`${work} cut short`, 1);
        return "die";
      };
      this.#seen.add(work, 1);
      return runInterrupted(this.#worlds, interrupt, run);
    };
    const toTheEnd = () => attempt(Number.POSITIVE_INFINITY);

    if (dice.chance(0.5)) await attempt(dice.between(2, work === "call-backs" ? 3 : 8));
    // Now and then nobody begins it again, and what it left is for a mend to find.
    if (work !== "mends" && dice.chance(0.15)) return undefined;
    if (dice.chance(0.7)) return toTheEnd();
    this.#seen.add(`${work} repeated`, 1);
    if (dice.chance(0.5)) return (await Promise.all([toTheEnd(), toTheEnd()]))[0];
    await toTheEnd();
    return toTheEnd();
  }

  /** Before a command, hops the very player whom it is about. */
  async #getInTheWay(work: Work, command: Command | undefined, concerned?: string): Promise<void> {
    const named = command && ("playerId" in command ? command.playerId : addressOf(command)?.playerId);
    if (!this.#dice.chance(named ? HOP_BEFORE_COMMAND_ODDS : HOP_BEFORE_QUESTION_ODDS)) return;
    await this.#game.hopNow(named ?? concerned ?? this.#dice.pick(PLAYER_IDS) ?? "");
    this.#seen.add(`hops tried in the middle of ${work}`, 1);
  }
}

/** Unlike the fleet's, it tries until it has an answer, so that all that was made is known. */
export const clientOf = ({ id, url }: Site) => createClient({ url, token: STAFF_TOKEN, world: id });
