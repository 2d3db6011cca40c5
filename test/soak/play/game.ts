import type { Command, CommandType, Result } from "@sexton/protocol";
import { type Catalog, type Input, validateCommand, type World } from "@sexton/sim";
import type { Dice } from "../../../apps/worker/src/demo/dice.ts";
import { mustMatch } from "../twin.ts";
import { randomCommand, randomMix, robbery } from "./commands.ts";
import { Neighbour } from "./neighbour.ts";
import { type PastRestore, Scene, type Theft } from "./scene.ts";

const ID_ODDS = 0.1;
/** Resends come in bursts, as they do after a timeout. */
const BURST_ODDS = 0.05;
const RESEND_ODDS = 0.05;
const WRONG_TOKEN_ODDS = 0.02;
const ANSWERS_REMEMBERED = 50;
const RESTORES_REMEMBERED = 10;

export interface Turn {
  input: Input;
  /** Set on a command that was answered before, and so must do nothing now. */
  firstResult?: Result;
}

/** A game server that sends random commands, and now and then sends one again or reuses an id. */
export class Game {
  readonly #dice: Dice;
  readonly #population: number;
  readonly #mix: CommandType[];
  readonly #answered: { input: Command; firstResult: Result }[] = [];
  readonly #restores: PastRestore[] = [];
  readonly #thefts: Theft[] = [];
  readonly #neighbour: Neighbour;
  #idsIssued = 0;

  constructor(dice: Dice, population: number, catalog: Catalog) {
    this.#neighbour = new Neighbour(dice, catalog);
    this.#dice = dice;
    this.#population = population;
    this.#mix = randomMix(dice);
  }

  nextTurns(world: World, count: number, fence?: string): Turn[] {
    const dice = this.#dice;
    const knowledge = { neighbour: this.#neighbour, fence, restores: this.#restores, thefts: this.#thefts };
    const scene = new Scene(dice, world, this.#population, knowledge);
    const bursting = dice.chance(BURST_ODDS);
    const staged = robbery(scene, count).map((command) => ({ input: validateCommand(command, "game") }));
    const random = Array.from({ length: count }, (): Turn => {
      const earlier = bursting && dice.chance(RESEND_ODDS) ? dice.pick(this.#answered) : undefined;
      if (earlier && dice.chance(0.8)) return earlier;
      const command = randomCommand(scene, this.#mix);
      if (earlier && earlier.input.type !== command.type) command.id = earlier.input.id;
      else if (command.type !== "player.move" && dice.chance(ID_ODDS)) command.id = `command-${++this.#idsIssued}`;
      return { input: validateCommand(command, dice.chance(WRONG_TOKEN_ODDS) ? "game" : "staff") };
    });
    return [...staged, ...random];
  }

  hear({ input, firstResult }: Turn, result: Result): void {
    if (input.type === "staff.restore" && "moved" in result) {
      const { restoreId, moved, recreated, minted } = result;
      const restore = { deathId: input.deathId, restoreId, items: [...moved, ...recreated, ...minted] };
      if (this.#restores.push(restore) > RESTORES_REMEMBERED) this.#restores.shift();
    }
    if (input.type !== "rejected" && !firstResult) this.#neighbour.hear(input, result);
    if (firstResult) mustMatch("A command that was sent again got another answer", firstResult, result);
    else if (input.type !== "rejected" && input.id !== undefined && (result.ok || result.code !== "id_conflict")) {
      if (this.#answered.push({ input, firstResult: result }) > ANSWERS_REMEMBERED) this.#answered.shift();
    }
  }
}
