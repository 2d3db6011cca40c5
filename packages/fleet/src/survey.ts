// One look at a running fleet. Whatever seems wrong is read again after a pause, and counts only if it still is.
import { setTimeout as sleep } from "node:timers/promises";
import { askEvery, WorldsMissing } from "./ask.ts";
import { type Fault, judge, type Verdict } from "./judge.ts";
import { confirmParcels, findUnmatchedParcels } from "./parcels.ts";
import type { FencedWorld, ParcelFinding } from "./report.ts";
import { type Characters, type KnownCharacter, keyOf, readCharacters, scanCharacters } from "./standings.ts";
import type { FleetWorld } from "./world.ts";

export interface Fence extends FencedWorld {
  knownUntilMs: number;
}

export interface Faulty extends KnownCharacter {
  verdict: Verdict;
  fault: Fault;
}

export interface Survey {
  /** As they were before the first read and after the last. */
  fences: Fence[];
  characters: Characters;
  faulty: Faulty[];
  parcels: ParcelFinding[];
}

/** Throws `WorldsMissing`. */
export async function surveyFleet(worlds: readonly FleetWorld[], settleMs: number): Promise<Survey> {
  const worldIds = worlds.map(({ id }) => id);
  const faultOf = (character?: KnownCharacter) => character && judge(character.standings, worldIds).fault;
  // A home has a record of each character that left it, unless it was restored to before then.
  const homeHasForgotten = ({ home, standings }: KnownCharacter) =>
    worldIds.includes(home) && standings.every(({ worldId }) => worldId !== home);

  const fences = await readFences(worlds);
  const characters = await scanCharacters(worlds);
  const unmatched = await findUnmatchedParcels(worlds);
  const suspects = [...characters.values()].filter((character) => homeHasForgotten(character) || faultOf(character));

  const first = await readCharacters(worlds, suspects);
  if (unmatched.length > 0 || [...first.values()].some(faultOf)) await sleep(settleMs);
  const second = await readCharacters(worlds, [...suspects, ...unmatched]);

  const faulty: Faulty[] = [];
  for (const key of suspects.map(keyOf).sort()) {
    const character = second.get(key);
    if (!character) continue;
    characters.set(key, character);
    const verdict = judge(character.standings, worldIds);
    const earlier = faultOf(first.get(key))?.causes ?? [];
    if (verdict.fault?.causes.some((cause) => earlier.includes(cause))) {
      faulty.push({ ...character, verdict, fault: verdict.fault });
    }
  }
  const parcels = await confirmParcels(worlds, unmatched, fences, second);
  await requireSameFences(worlds, fences);
  return { fences, characters, faulty, parcels };
}

export async function readFences(worlds: readonly FleetWorld[]): Promise<Fence[]> {
  const states = await askEvery(worlds, ({ reader }) => reader.hops.state());
  return states.flatMap(({ worldId, answer: { fence } }) =>
    fence ? { worldId, restoreId: fence.restoreId, restoredAtMs: fence.timeMs, knownUntilMs: fence.knownUntilMs } : [],
  );
}

/** What was read of a world that has been restored since is no longer so. */
export async function requireSameFences(worlds: readonly FleetWorld[], before: readonly Fence[]): Promise<void> {
  const restored = (await readFences(worlds)).filter((now) =>
    before.every(({ restoreId }) => restoreId !== now.restoreId),
  );
  if (restored.length === 0) return;
  throw new WorldsMissing(
    restored.map(({ worldId }) => ({
      worldId,
      kind: "not_ready",
      problem: `The world ${worldId} was restored during the check. Run it again.`,
    })),
  );
}
