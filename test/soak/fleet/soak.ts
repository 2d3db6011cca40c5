// One seeded fleet: first through kills and lost answers, in which nothing may change, and then through restores.
import { Dice } from "../../../apps/worker/src/demo/dice.ts";
import { Finding, madeKey, type Tally } from "../auditor/tally.ts";
import { shuffled } from "../trials/trial.ts";
import { UNIQUE_IDS } from "./game.ts";
import { LiveFleet } from "./live-fleet.ts";
import type { Site } from "./site.ts";

export interface FleetPlan {
  killRounds: number;
  restoreRounds: number;
}

const STAFF_TASKS = 12;

/** Counts all that happened in `seen`. The seed fixes the odds, but the order of events is the machine's. */
export async function soakFleet(seed: number, seen: Tally, plan: FleetPlan = { killRounds: 4, restoreRounds: 6 }) {
  const dice = new Dice(seed);
  const fleet = await LiveFleet.start(dice, seen);
  try {
    await fleet.game.populate();
    const restores = new Restores(fleet, dice, seen);
    await restores.backUp(fleet.sites);
    for (let round = 0; round < plan.killRounds; round++) await killRound(fleet, dice, seen);
    for (let round = 0; round < plan.restoreRounds; round++) await restores.playRound(round % 2 === 0 ? 2 : 1);
    await fleet.verifyAndReplay();
    seen.add("fleets", 1);
  } catch (cause) {
    const rerun = `npm run soak -- --seed ${seed} --only fleet --fleets 1`;
    throw new Error(`Seed ${seed}, in the fleet: ${cause}\nTo try again: ${rerun}`, { cause });
  } finally {
    await fleet.stop();
  }
}

async function killRound(fleet: LiveFleet, dice: Dice, seen: Tally): Promise<void> {
  const { game, staff, sites } = fleet;
  const killing = async () => {
    await fleet.staffWork(STAFF_TASKS);
    await Promise.all([fleet.staffWork(STAFF_TASKS), dice.pick(sites)?.killDuringHop()]);
  };
  await fleet.playThrough(() => Promise.all([killing(), fleet.staffWork(STAFF_TASKS * 2)]));

  // Only a mend carries parcels on, and finishes a hop whose id a namesake has since taken over.
  await fleet.mendAtRest();
  if (sites.some(({ retirements }) => retirements > 0)) throw new Finding("A copy was retired, though none was stale");
  const count = await fleet.count();
  count.mustHoldExactly(game.made, madeKey);
  for (const playerId of UNIQUE_IDS) count.mustLiveInOneWorld(playerId);
  for (const { itemId, playerId } of count.units) {
    const owed = staff.gifts.get(itemId);
    if (owed && owed !== playerId) throw new Finding(`${itemId} was for ${owed}, and went to ${playerId}`);
  }
  seen.add("entries found exactly once", count.units.length);
}

class Restores {
  readonly #fleet: LiveFleet;
  readonly #dice: Dice;
  readonly #seen: Tally;
  readonly #backups = new Map<Site, string[]>();
  /** The characters that every backup knows of. A later one may be lost with the only world that it has been in. */
  readonly #badges: string[];

  constructor(fleet: LiveFleet, dice: Dice, seen: Tally) {
    this.#fleet = fleet;
    this.#dice = dice;
    this.#seen = seen;
    this.#badges = [...fleet.game.badges];
  }

  async backUp(sites: Site[]): Promise<void> {
    const files = await Promise.all(sites.map(({ machine }) => machine.backUp()));
    for (const [index, site] of sites.entries())
      this.#backups.set(site, [...(this.#backups.get(site) ?? []), files[index] ?? ""]);
  }

  /** `worlds` go back at once, while the game plays on. */
  async playRound(worlds: number): Promise<void> {
    const [fleet, dice] = [this.#fleet, this.#dice];
    const lost = shuffled(dice, fleet.sites).slice(0, worlds);
    await fleet.playThrough(async () => {
      await Promise.all([this.backUp(lost), fleet.staffWork(STAFF_TASKS)]);
      await fleet.staffWork(STAFF_TASKS);
      await this.#restore(lost);
      if (worlds > 1) this.#seen.add("restores of two worlds at once", 1);
      if (dice.chance(0.3)) await this.#restoreDuringMend();
      await Promise.all([fleet.staff.mend(), fleet.staffWork(STAFF_TASKS)]);
    });

    const leaky = fleet.sites.find(({ hopsThroughFence }) => hopsThroughFence > 0);
    if (leaky) throw new Finding(`${leaky.id} ran a game's hop command between its restore and the mend`);
    // No world may take hops again while a stale copy could leave it.
    const states = await Promise.all(fleet.staff.direct.map(({ reader }) => reader.hops.state()));
    if (states.every(({ fence }) => !fence)) {
      (await fleet.count()).mustHaveNobodyTwice();
      this.#seen.add("restores mended while the game played", 1);
    }

    const { duplicates } = await fleet.mendAtRest();
    const count = await fleet.count();
    count.mustHaveNobodyTwice();
    for (const badge of this.#badges) count.mustHaveBadge(badge);
    for (const playerId of UNIQUE_IDS) count.mustLiveInOneWorld(playerId);
    const doubles = count.mustHaveNoDoubleBut(duplicates.map(({ instanceId }) => instanceId));
    this.#seen.add("instanceIds found twice, and listed", doubles);
  }

  /** Mostly to the latest backup. A hop that was under way ends first: no check can know of a transfer in a game's hands. */
  async #restore(sites: Site[]): Promise<void> {
    const backupOf = (site: Site) => {
      const files = this.#backups.get(site) ?? [];
      return (this.#dice.chance(0.75) ? files.at(-1) : this.#dice.pick(files)) ?? "";
    };
    await Promise.all(sites.map((site) => site.restore(backupOf(site))));
    await this.#fleet.game.drain();
  }

  async #restoreDuringMend(): Promise<void> {
    const [atStep, site] = [this.#dice.between(1, 80), this.#dice.pick(this.#fleet.sites)];
    let restoring: Promise<void> | undefined;
    await this.#fleet.staff.mend(async (step) => {
      if (step === atStep && site) restoring = this.#restore([site]);
      await restoring;
    });
    if (restoring) this.#seen.add("restores in the middle of a mend", 1);
  }
}
