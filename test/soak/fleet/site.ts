// One machine of the fleet, behind a line that fails and that counts each hop command that the worker really ran.
import { setTimeout as sleep } from "node:timers/promises";
import type { Command, Result } from "@sexton/protocol";
import type { Dice } from "../../../apps/worker/src/demo/dice.ts";
import type { TestFleet, TestMachine } from "../../harness/index.ts";
import { Finding, type Tally } from "../auditor/tally.ts";
import { BadLine, LINE_FAULTS, type LineFault } from "../trials/bad-line.ts";

const FAULT_ODDS = 0.02;
/** Most faults are spent on the commands that this soak is about. */
const LOST_HOP_ANSWER_ODDS = 0.08;
const HOP_COMMAND = /player\.transfer(In|Out)|staff\.(\w+(Hop|Parcel)|retireCopy|liftFence)/;

/** A world as the game and the staff reach it. */
export class Site {
  readonly id: string;
  readonly machine: TestMachine;
  /** The worker's, by way of the bad line. */
  url = "";
  restores = 0;
  /** An answer that is heard meanwhile may be of a tick that is being forgotten. */
  isRestoring = false;
  retirements = 0;
  /** From a restore until anyone asks for its fence to be lifted. */
  mustRefuseHops = false;
  hopsThroughFence = 0;
  onHopCommand: (command: Command, result: Result) => void = () => {};
  readonly #line: BadLine;
  readonly #dice: Dice;
  readonly #seen: Tally;
  #beforeHopCommand = () => {};

  static open({ machines }: TestFleet, dice: Dice, seen: Tally): Promise<Site[]> {
    return Promise.all(
      machines.map(async (machine) => {
        const site = new Site(machine, dice, seen);
        site.url = await site.#line.open();
        return site;
      }),
    );
  }

  constructor(machine: TestMachine, dice: Dice, seen: Tally) {
    this.id = machine.id;
    this.machine = machine;
    this.#dice = dice;
    this.#seen = seen;
    this.#line = new BadLine(machine.worker.url, (fault) => seen.add(fault, 1));
    this.#line.chooseFault = (asked) => this.#chooseFault(asked);
    this.#line.onAnswer = (asked, answered) => this.#hear(asked, answered);
  }

  /** Kills the worker within moments of its being sent a hop command, and starts it again. The game must be playing. */
  async killDuringHop(): Promise<void> {
    const { worker } = this.machine;
    await new Promise<void>((resolve) => {
      this.#beforeHopCommand = resolve;
    });
    await sleep(this.#dice.between(0, 12));
    if ((await worker.stop()) !== null)
      throw new Finding(`${this.id} ended by itself: ${worker.process.output.stderr}`);
    this.#seen.add("kills during a hop", 1);
    await worker.launch();
  }

  async restore(backup: string): Promise<void> {
    this.restores++;
    this.isRestoring = true;
    await this.machine.restore(backup);
    this.isRestoring = false;
    this.mustRefuseHops = true;
    this.#seen.add("restores", 1);
  }

  close(): void {
    this.#line.close();
  }

  #chooseFault(asked: string): LineFault | undefined {
    const isHop = HOP_COMMAND.test(asked);
    if (asked.includes("staff.liftFence")) this.mustRefuseHops = false;
    if (isHop) this.#beforeHopCommand();
    if (isHop && this.#dice.chance(LOST_HOP_ANSWER_ODDS)) {
      this.#seen.add("lost answers to hop commands", 1);
      return "lost answers";
    }
    return this.#dice.chance(FAULT_ODDS) ? this.#dice.pick(LINE_FAULTS) : undefined;
  }

  #hear(asked: string, answered: string): void {
    if (!HOP_COMMAND.test(asked)) return;
    const { commands }: { commands: Command[] } = JSON.parse(asked);
    const { results }: { results: Result[] } = JSON.parse(answered);
    for (const [index, command] of commands.entries()) {
      const result = results[index];
      if (!result || !HOP_COMMAND.test(command.type)) continue;
      this.#seen.add(result.ok ? `ok ${command.type}` : `refused ${command.type} ${result.code}`, 1);
      if (result.ok && command.type === "staff.retireCopy") this.retirements++;
      if (result.ok && command.type.startsWith("player.") && this.mustRefuseHops) this.hopsThroughFence++;
      this.onHopCommand(command, result);
    }
  }
}
