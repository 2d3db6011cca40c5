// Three real worlds, with a game and staff at work on them, and the checks that are made when they pause.
import { type MendReport, settleTie } from "@sexton/fleet";
import { item, tinyCatalog, WITH_CONTAINERS } from "@sexton/sim/testing";
import { dataFiles } from "@sexton/sqlite";
import type { Dice } from "../../../apps/worker/src/demo/dice.ts";
import { tinyManifests } from "../../faults/rig.ts";
import { GAME_TOKEN, STAFF, TestFleet } from "../../harness/index.ts";
import { FleetCount } from "../auditor/fleet-count.ts";
import { Finding, type Tally } from "../auditor/tally.ts";
import { mustRun } from "../live-world.ts";
import { BADGE, Game, PLAYER_IDS } from "./game.ts";
import { Replays } from "./replays.ts";
import { Site } from "./site.ts";
import { GIFTS, Staff } from "./staff.ts";

const FOR_EVER = 10_000_000;
/** Nothing expires, so every unit that was made is somewhere. */
const RULES = {
  ...WITH_CONTAINERS.rules,
  inventorySlots: 60,
  deathAnimationTicks: FOR_EVER,
  staleLockTicks: FOR_EVER,
  deathCooldownTicks: 0,
  gravestoneTicks: FOR_EVER,
  groundDespawnTicks: FOR_EVER,
  lootProtectionTicks: 0,
};
/** Badges and gifts are never dropped or traded, so each stays with the id that it was given to. */
const ITEMS = [
  ...tinyCatalog().items,
  ...[BADGE, ...GIFTS].map((id) => item(id, 1, { stackable: id !== BADGE, onDeath: "keep" })),
];
const GAME_LANES = 4;

export class LiveFleet {
  readonly sites: Site[];
  readonly game: Game;
  readonly staff: Staff;
  readonly #fleet: TestFleet;
  readonly #replays: Replays;
  readonly #dice: Dice;
  readonly #seen: Tally;

  static async start(dice: Dice, seen: Tally): Promise<LiveFleet> {
    const fleet = await TestFleet.start(["north", "south", "east"], { manifests: tinyManifests(RULES, ITEMS) });
    return new LiveFleet(fleet, await Site.open(fleet, dice, seen), dice, seen);
  }

  constructor(fleet: TestFleet, sites: Site[], dice: Dice, seen: Tally) {
    this.sites = sites;
    this.game = new Game(sites, dice, seen);
    this.staff = new Staff(sites, this.game, dice, seen);
    this.#fleet = fleet;
    this.#replays = new Replays(sites);
    this.#dice = dice;
    this.#seen = seen;
  }

  /** The game plays for as long as `trouble` lasts. Nothing is under way afterwards. */
  async playThrough(trouble: () => Promise<unknown>): Promise<void> {
    let over = false;
    const repeat = async (step: () => Promise<void>) => {
      while (!over) await step();
    };
    const turn = () =>
      this.#dice.chance(0.1) ? this.#replays.sendOne(this.game, this.#dice, this.#seen) : this.game.playTurn();
    const lanes = Array.from({ length: GAME_LANES }, () => repeat(turn));
    try {
      await Promise.race([trouble(), ...lanes]);
    } finally {
      over = true;
    }
    await Promise.all(lanes);
  }

  async staffWork(tasks: number): Promise<void> {
    for (let left = tasks; left > 0; left--) await this.staff.workOnce();
  }

  /** `sexton fleet check --mend`, once, must leave nothing to do but ties, which an admin then settles. */
  async mendAtRest(): Promise<MendReport["after"]> {
    await this.game.logOutNamesakes();
    // The command goes round the bad lines, which would otherwise hear of a lifted fence.
    for (const site of this.sites) site.mustRefuseHops = false;
    for (;;) {
      const { status, stdout, stderr } = await this.#fleet.check("--mend", "--json");
      if (!stdout) throw new Finding(`sexton fleet check failed: ${stderr}`);
      const { after, left }: MendReport = JSON.parse(stdout);
      if (status === 0) return after;
      const ties = after.findings.filter(({ choices }) => choices.length > 0);
      if (ties.length === 0 || this.sites.every(({ restores }) => restores === 0))
        throw new Finding(
          `A mend of a fleet at rest left this: ${JSON.stringify({ left, ...after, differences: [] })}`,
        );
      for (const { playerId, home, hop, choices } of ties) {
        const tie = { playerId, home, hop, keepWorld: this.#dice.pick(choices) ?? "" };
        const settled = await settleTie(this.staff.direct, tie, STAFF);
        if (!settled.ok) throw new Finding(`${JSON.stringify(tie)} can't be settled: ${settled.message}`);
        this.#seen.add("ties settled", 1);
      }
    }
  }

  count(): Promise<FleetCount> {
    const worlds = this.#fleet.machines.map(({ id, worker }) => ({
      id,
      file: dataFiles(worker.dataDir).world,
      workerUrl: worker.url,
    }));
    this.#seen.add("outside counts", 1);
    return FleetCount.take(worlds, PLAYER_IDS, GAME_TOKEN);
  }

  async verifyAndReplay(): Promise<void> {
    for (const check of ["verify", "replay"])
      await Promise.all(this.#fleet.machines.map(({ worker }) => mustRun([check, "--data", worker.dataDir])));
  }

  async stop(): Promise<void> {
    for (const site of this.sites) site.close();
    await this.#fleet.stop();
  }
}
