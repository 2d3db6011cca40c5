// One short-lived world, in which everything follows from the seed.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { replayWorld, verifyWorld } from "@sexton/db";
import type { Command, Result } from "@sexton/protocol";
import type { Catalog } from "@sexton/sim";
import { dataFiles } from "@sexton/sqlite";
import { Dice } from "../../apps/worker/src/demo/dice.ts";
import { Finding, type Tally } from "./auditor/tally.ts";
import { FaultyEngine } from "./faulty-engine.ts";
import { Inspection } from "./inspection.ts";
import { MirrorCheck } from "./mirror-check.ts";
import { randomCatalog } from "./play/catalogs.ts";
import { featuresOf } from "./play/fields.ts";
import { Game } from "./play/game.ts";
import { Twin } from "./twin.ts";

/** Few players collide often, and many make the large batches in which commands are cheap. */
const POPULATIONS = [2, 5, 12, 40, 100, 300];
const AUDIT_ODDS = 0.06;
const MIRROR_ODDS = 0.25;
const MANIFEST_CHANGE_ODDS = 0.01;
const RELOAD_ODDS = 0.025;
/** These two read the whole history again, which costs as much as making it. */
const VERIFY_AND_REPLAY_ODDS = 0.05;

/** Plays the world to its end, counting all that happened in `seen`. A failure names the seed. */
export async function playSeededWorld(seed: number, seen: Tally): Promise<void> {
  const dataDir = mkdtempSync(join(tmpdir(), "sexton-soak-"));
  const world = new SeededWorld(seed, dataDir, seen);
  try {
    await world.play();
  } catch (cause) {
    const problem = cause instanceof Error ? cause.message : cause;
    const rerun = `npm run soak -- --seed ${seed} --only play --commands 1`;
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
  readonly #mirror: MirrorCheck;

  constructor(seed: number, dataDir: string, seen: Tally) {
    const dice = new Dice(seed);
    this.#dice = dice;
    this.#seen = seen;
    this.#population = dice.pick(POPULATIONS) ?? 1;
    const catalog = randomCatalog(dice, this.#population);
    this.#game = new Game(dice, this.#population, catalog);
    this.#real = new FaultyEngine(dice, seen, { dataDir, catalog, seed });
    this.#twin = new Twin(catalog, seed);
    this.#inspection = new Inspection(dataFiles(dataDir).world);
    this.#inspection.noteManifests(this.#real.engine.db, 0);
    this.#mirror = new MirrorCheck(seen);
  }

  get tick(): number {
    return this.#real.engine.world.tick;
  }

  async play(): Promise<void> {
    const dice = this.#dice;
    const busiest = this.#population * dice.between(8, 20);
    for (let ticksLeft = dice.between(30, 90); ticksLeft > 0; ticksLeft--) {
      this.#playTick(dice.between(0, busiest));
      if (ticksLeft === 1 || dice.chance(AUDIT_ODDS)) this.#check();
      if (dice.chance(MIRROR_ODDS)) await this.#mirror.check(this.#real.engine.db, this.#real.engine.world);
      if (dice.chance(MANIFEST_CHANGE_ODDS)) {
        const catalog = randomCatalog(dice, this.#population);
        this.#real.changeManifests(catalog);
        this.#twin.restart(catalog);
        this.#inspection.noteManifests(this.#real.engine.db, this.tick + 1);
      }
    }
    const { deaths, ledgerEntries, copiesReclaimed, boundOnGround } = this.#inspection.closeBooks(this.#real.engine.db);
    if (dice.chance(VERIFY_AND_REPLAY_ODDS)) this.#verifyAndReplay();
    const totals = { worlds: 1, ticks: this.tick, deaths, "ledger entries": ledgerEntries };
    this.#seen.add("reclaims of minted units", copiesReclaimed);
    this.#seen.add("bound units on the ground", boundOnGround);
    for (const [name, count] of Object.entries(totals)) this.#seen.add(name, count);
  }

  close(): void {
    this.#inspection.close();
    this.#real.engine.close();
  }

  #playTick(commands: number): void {
    const turns = this.#game.nextTurns(this.#real.engine.world, commands, this.#real.fence);
    const reloaded = this.#dice.chance(RELOAD_ODDS) ? randomCatalog(this.#dice, this.#population) : undefined;
    const { input, output, results } = this.#real.tick(
      turns.map((turn) => turn.input),
      reloaded,
    );
    if (reloaded) this.#noteReload(reloaded);
    const effective: { commands: Command[]; results: Result[] } = { commands: [], results: [] };
    for (const [index, turn] of turns.entries()) {
      const result = results[index];
      if (!result) throw new Finding("A command got no answer");
      this.#game.hear(turn, result);
      if (turn.firstResult) continue;
      this.#inspection.noteAnswer(turn.input, result);
      this.#seen.add(result.ok ? `ok ${turn.input.type}` : `refused ${result.code}`, 1);
      if (!result.ok || turn.input.type === "rejected" || ("dryRun" in turn.input && turn.input.dryRun)) continue;
      for (const feature of featuresOf(turn.input, result)) this.#seen.add(feature, 1);
      effective.commands.push(turn.input);
      effective.results.push(result);
    }
    this.#seen.add("commands", turns.length);
    this.#inspection.noteEvents(output.events);
    this.#twin.follow(input, effective.commands, effective.results);
  }

  #noteReload(catalog: Catalog): void {
    const { db, world } = this.#real.engine;
    this.#twin.reload(catalog);
    this.#inspection.noteManifests(db, world.tick);
    this.#inspection.noteReload();
    this.#seen.add("reloads", 1);
    for (const { holdings } of world.players.values()) {
      for (const [name, list] of Object.entries(holdings.containers ?? {})) {
        const slots = catalog.rules.containers[name]?.slots;
        if (slots === undefined) this.#seen.add("reloads' containers gone with items in them", 1);
        else if (list.length > slots) this.#seen.add("reloads' containers shrunk below their items", 1);
      }
    }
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
