// One short-lived world, in which everything follows from the seed.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dataFiles, replayWorld, verifyWorld } from "@sexton/db";
import type { Command, Result } from "@sexton/sim";
import { Dice } from "../../apps/worker/src/demo/dice.ts";
import { Finding, type Tally } from "./auditor/tally.ts";
import { FaultyEngine } from "./faulty-engine.ts";
import { Inspection } from "./inspection.ts";
import { randomCatalog } from "./play/catalogs.ts";
import { Game } from "./play/game.ts";
import { Twin } from "./twin.ts";

/** Few players collide often, and many make the large batches in which commands are cheap. */
const POPULATIONS = [2, 5, 12, 40, 100, 300];
const AUDIT_ODDS = 0.06;
const MANIFEST_CHANGE_ODDS = 0.015;
/** These two read the whole history again, which costs as much as making it. */
const VERIFY_AND_REPLAY_ODDS = 0.05;

/** Plays the world to its end, counting all that happened in `seen`. A failure names the seed. */
export function playSeededWorld(seed: number, seen: Tally): void {
  const dataDir = mkdtempSync(join(tmpdir(), "sexton-soak-"));
  const world = new SeededWorld(seed, dataDir, seen);
  try {
    world.play();
  } catch (cause) {
    const problem = cause instanceof Error ? cause.message : cause;
    const rerun = `npm run soak -- --seed ${seed} --commands 1 --kills 0`;
    throw new Error(`Seed ${seed}, by tick ${world.tick}: ${problem}\nTo run that world alone: ${rerun}`, { cause });
  } finally {
    world.close();
    rmSync(dataDir, { recursive: true });
  }
}

class SeededWorld {
  readonly #dice: Dice;
  readonly #seen: Tally;
  readonly #population: number;
  readonly #game: Game;
  readonly #real: FaultyEngine;
  readonly #twin: Twin;
  readonly #inspection: Inspection;

  constructor(seed: number, dataDir: string, seen: Tally) {
    const dice = new Dice(seed);
    this.#dice = dice;
    this.#seen = seen;
    this.#population = dice.pick(POPULATIONS) ?? 1;
    const catalog = randomCatalog(dice, this.#population);
    this.#game = new Game(dice, this.#population);
    this.#real = new FaultyEngine(dice, seen, { dataDir, catalog, seed });
    this.#twin = new Twin(catalog, seed);
    this.#inspection = new Inspection(dataFiles(dataDir).world);
  }

  get tick(): number {
    return this.#real.engine.world.tick;
  }

  play(): void {
    const dice = this.#dice;
    const busiest = this.#population * dice.between(8, 20);
    for (let ticksLeft = dice.between(30, 90); ticksLeft > 0; ticksLeft--) {
      this.#playTick(dice.between(0, busiest));
      if (ticksLeft === 1 || dice.chance(AUDIT_ODDS)) this.#check();
      if (dice.chance(MANIFEST_CHANGE_ODDS)) {
        const catalog = randomCatalog(dice, this.#population);
        this.#real.changeManifests(catalog);
        this.#twin.adopt(catalog);
      }
    }
    const { deaths, ledgerEntries } = this.#inspection.closeBooks(this.#real.engine.db);
    if (dice.chance(VERIFY_AND_REPLAY_ODDS)) this.#verifyAndReplay();
    const totals = { worlds: 1, ticks: this.tick, deaths, "ledger entries": ledgerEntries };
    for (const [name, count] of Object.entries(totals)) this.#seen.add(name, count);
  }

  close(): void {
    this.#inspection.close();
    this.#real.engine.close();
  }

  #playTick(commands: number): void {
    const turns = this.#game.nextTurns(this.#real.engine.world, commands);
    const { input, output, results } = this.#real.tick(turns.map((turn) => turn.input));
    const effective: { commands: Command[]; results: Result[] } = { commands: [], results: [] };
    for (const [index, turn] of turns.entries()) {
      const result = results[index];
      if (!result) throw new Finding("A command got no answer");
      this.#game.hear(turn, result);
      if (turn.firstResult) continue;
      this.#inspection.noteAnswer(turn.input, result);
      this.#seen.add(result.ok ? `ok ${turn.input.type}` : `refused ${result.code}`, 1);
      if (!result.ok || turn.input.type === "rejected" || ("dryRun" in turn.input && turn.input.dryRun)) continue;
      effective.commands.push(turn.input);
      effective.results.push(result);
    }
    this.#seen.add("commands", turns.length);
    this.#inspection.noteEvents(output.events);
    this.#twin.follow(input.timeMs, effective.commands, effective.results);
  }

  #check(): void {
    this.#inspection.audit(this.#real.engine.db);
    this.#real.checkStoredWorld();
    this.#twin.mustEqual(this.#real.engine.world);
  }

  #verifyAndReplay(): void {
    const { db } = this.#real.engine;
    const [problem] = verifyWorld(db).problems;
    if (problem) throw new Finding(`sexton verify objects: ${problem}`);
    const { difference } = replayWorld(db, {});
    if (difference) throw new Finding(`sexton replay objects: ${JSON.stringify(difference)}`);
    this.#seen.add("worlds verified and replayed", 1);
  }
}
