// A game sends through the real client without waiting, while its line fails and the worker is killed.
import { setTimeout as sleep } from "node:timers/promises";
import { createClient, type SextonClient } from "@sexton/client";
import { findIds } from "@sexton/db";
import type { Clock, Command, Result, ZoneType } from "@sexton/protocol";
import { TOWN, WILDERNESS } from "@sexton/sim/testing";
import type { Dice } from "../../../apps/worker/src/demo/dice.ts";
import { tinyManifests } from "../../faults/rig.ts";
import { GAME_TOKEN } from "../../harness/index.ts";
import { Finding } from "../auditor/tally.ts";
import { type LiveWorld, newId } from "../live-world.ts";
import { mustMatch } from "../twin.ts";
import { BadLine, LINE_FAULTS } from "./bad-line.ts";
import { type Setting, shuffled, type Trial } from "./trial.ts";

const PLAYER_IDS = ["ann", "ben", "cat", "dan", "eve", "fay"];
/** Nobody respawns by a timer, so each result follows from the order of the commands alone. */
const RULES = { deathAnimationTicks: 10_000, staleLockTicks: 20_000, deathCooldownTicks: 0, respawnPosition: TOWN };

export function outagesOn(clock: Clock): Trial {
  return (setting) => outages(setting, clock);
}

async function outages({ dice, seen, start }: Setting, clock: Clock): Promise<void> {
  const world = await start({ clock, manifests: tinyManifests(RULES) });
  await world.play(PLAYER_IDS.map((playerId) => ({ type: "player.join", playerId, position: TOWN })));
  const line = new BadLine(world.worker.url, (fault) => seen.add(fault, 1));
  const game = new OrderedGame(dice, createClient({ url: await line.open(), token: GAME_TOKEN }), clock);
  const keepPlaying = async () => {
    for (let bursts = dice.between(2, 4); bursts > 0; bursts--) {
      game.sendSome();
      await sleep(dice.between(20, 120));
    }
  };

  try {
    for (const trouble of shuffled(dice, [...LINE_FAULTS, ...LINE_FAULTS, "outages" as const])) {
      if (trouble === "outages") {
        game.sendSome();
        await sleep(dice.between(0, 30));
        await world.worker.stop();
        seen.add(trouble, 1);
      } else line.fault = trouble;
      await keepPlaying();
      if (trouble === "outages") await world.worker.launch();
      line.fault = undefined;
      await keepPlaying();
      await game.checkAnswers(world);
    }
    if (clock === "game") checkTicks(game.ticksEnded, (await world.worker.client.status()).tick);
  } finally {
    game.giveUp();
    line.close();
  }
  const ranOfSent = world
    .read((db) => findIds(db, game.ids))
    .sort((a, b) => a.tick - b.tick || a.position - b.position)
    .map(({ id }) => id);
  mustMatch("Commands ran in another order than they were sent in", ranOfSent, game.ids);
  await world.closeBooks();
}

/** Time passes only as the game says. The joins had a tick, and the kill may have lost the answer to one. */
function checkTicks(ended: number[], lastTick: number): void {
  if (ended.some((tick, index) => tick <= (ended[index - 1] ?? 0)))
    throw new Finding(`Two endTicks were answered with one tick, or out of order: ${ended}`);
  if (lastTick > ended.length + 2) throw new Finding(`The game ended ${ended.length} ticks, but ${lastTick} ran`);
}

interface Sent {
  command: Command;
  answer: Promise<Result | Error>;
  /** For a kill: where the commands before it left the player. */
  zoneType?: ZoneType;
}

/** Sends only what must succeed if everything before it has taken effect, and knows where each player should be. */
class OrderedGame {
  readonly ids: string[] = [];
  readonly ticksEnded: number[] = [];
  readonly #clock: Clock;
  readonly #endings: Promise<number | Error>[] = [];
  readonly #dice: Dice;
  readonly #client: SextonClient;
  readonly #zones = new Map<string, ZoneType>();
  readonly #givenUp = new AbortController();
  readonly #unchecked: Sent[] = [];

  constructor(dice: Dice, client: SextonClient, clock: Clock) {
    this.#clock = clock;
    this.#dice = dice;
    this.#client = client;
  }

  sendSome(): void {
    const dice = this.#dice;
    for (const playerId of PLAYER_IDS) {
      if (dice.chance(0.6)) this.#move(playerId);
      if (dice.chance(0.4)) {
        const quantity = dice.between(2, 9);
        this.#send({ type: "item.grant", playerId, itemId: "coins", quantity });
        this.#send({ type: "item.consume", playerId, itemId: "coins", quantity: quantity - 1 });
      }
      if (dice.chance(0.4)) {
        this.#send({ type: "player.kill", playerId }, this.#zones.get(playerId) ?? "SAFE_AREA");
        this.#send({ type: "player.respawn", playerId });
        this.#zones.delete(playerId);
      }
    }
    if (this.#clock === "game")
      this.#endings.push(this.#client.endTick({ signal: this.#givenUp.signal }).catch((error: Error) => error));
  }

  async checkAnswers(world: LiveWorld): Promise<void> {
    for (const tick of await Promise.all(this.#endings.splice(0))) {
      if (tick instanceof Error) throw new Finding(`The client gave up on an endTick: ${tick.message}`);
      this.ticksEnded.push(tick);
    }
    for (const { command, answer, zoneType } of this.#unchecked.splice(0)) {
      const result = await answer;
      if (result instanceof Error) throw new Finding(`The client gave up on ${command.type}: ${result.message}`);
      if (!result.ok)
        throw new Finding(`${JSON.stringify(command)} was refused, so it ran out of order: ${result.code}`);
      if ("zoneType" in result && zoneType && result.zoneType !== zoneType) {
        throw new Finding(`${JSON.stringify(command)} ran in ${result.zoneType}, but the player was in ${zoneType}`);
      }
      world.note([command], [result]);
    }
  }

  giveUp(): void {
    this.#givenUp.abort();
  }

  /** As in a game, a move has no id and nobody waits for it. A later one may replace it. */
  #move(playerId: string): void {
    const toTown = this.#dice.chance(0.5);
    this.#zones.set(playerId, toTown ? "SAFE_AREA" : "WILDERNESS");
    const move = { type: "player.move", playerId, position: toTown ? TOWN : WILDERNESS } as const;
    this.#client.send(move, { signal: this.#givenUp.signal }).catch(() => {});
  }

  #send(unnamed: Command, zoneType?: ZoneType): void {
    const command = { ...unnamed, id: newId() };
    this.ids.push(command.id);
    const answer = this.#client.send(command, { signal: this.#givenUp.signal }).catch((error: Error) => error);
    this.#unchecked.push({ command, answer, zoneType });
  }
}
