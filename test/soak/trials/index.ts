import type { Tally } from "../auditor/tally.ts";
import { backups } from "./backups.ts";
import { clockJumps } from "./clock-jumps.ts";
import { imports } from "./imports.ts";
import { outagesOn } from "./outages.ts";
import { oversizedRequests } from "./oversized-requests.ts";
import { reloads } from "./reloads.ts";
import { timerBursts } from "./timer-bursts.ts";
import { runSeeded } from "./trial.ts";

const TRIALS = {
  "clock-jumps": clockJumps,
  outages: outagesOn("manual"),
  "game-clock": outagesOn("game"),
  imports,
  reloads,
  backups,
  "oversized-requests": oversizedRequests,
  "timer-bursts": timerBursts,
};
export type TrialName = keyof typeof TRIALS;
export const TRIAL_NAMES = Object.keys(TRIALS) as TrialName[];

/** Counts all that happened in `seen`. A failure names the seed. */
export async function runTrial(name: TrialName, seed: number, seen: Tally): Promise<void> {
  try {
    await runSeeded(seed, seen, TRIALS[name]);
    seen.add(`trials of ${name}`, 1);
  } catch (cause) {
    const rerun = `npm run soak -- --seed ${seed} --only ${name} --trials 1`;
    throw new Error(`Seed ${seed}, in ${name}: ${cause}\nTo try again: ${rerun}`, { cause });
  }
}
