import { askWorlds, missingIn } from "./ask.ts";
import type { CharacterFinding, FleetReport } from "./report.ts";
import { toSighting } from "./standings.ts";
import { type Faulty, type Survey, surveyFleet } from "./survey.ts";
import { listDifferences, listDuplicates } from "./undone.ts";
import type { FleetWorld } from "./world.ts";
import type { MissingWorld } from "./world-error.ts";

export interface CheckOptions {
  /** The pause before the second read, in which a hop that is under way can finish. */
  settleMs?: number;
  /** With `false`, `differences` and `duplicates` are left empty, which saves reading everyone's holdings. */
  items?: boolean;
  /** How far back retired copies are listed. */
  retiredDays?: number;
}

export const SETTLE_MS = 2000;
export const RETIRED_DAYS = 30;
const DAY_MS = 24 * 60 * 60 * 1000;

/** Changes nothing. `worlds` is the whole fleet. */
export async function checkFleet(worlds: readonly FleetWorld[], options: CheckOptions = {}): Promise<FleetReport> {
  const silentWorkers = findSilentWorkers(worlds);
  try {
    const survey = await surveyFleet(worlds, options.settleMs ?? SETTLE_MS);
    return { ...toReport(survey, await silentWorkers), ...(await listUndone(worlds, survey, options)) };
  } catch (error) {
    return unjudged(missingIn(error), await silentWorkers);
  }
}

export async function findSilentWorkers(worlds: readonly FleetWorld[]): Promise<MissingWorld[]> {
  return (await askWorlds(worlds, ({ worker }) => worker.status(), { timeoutMs: Infinity })).missing;
}

export async function listUndone(worlds: readonly FleetWorld[], survey: Survey, options: CheckOptions) {
  const { items = true, retiredDays = RETIRED_DAYS } = options;
  return {
    differences: items ? await listDifferences(worlds, survey, Date.now() - retiredDays * DAY_MS) : [],
    duplicates: items ? await listDuplicates(worlds) : [],
  };
}

export function toReport({ fences, characters, faulty, parcels }: Survey, missing: MissingWorld[] = []): FleetReport {
  return {
    ok: [missing, fences, faulty, parcels].every(({ length }) => length === 0),
    missing,
    fenced: fences.map(({ worldId, restoreId, restoredAtMs }) => ({ worldId, restoreId, restoredAtMs })),
    characters: characters.size,
    findings: faulty.map(toFinding),
    parcels,
    differences: [],
    duplicates: [],
  };
}

/** A world is listed once, with the problems of both its processes. */
export function unjudged(readers: MissingWorld[], workers: MissingWorld[] = []): FleetReport {
  const missing = new Map<string, MissingWorld>();
  for (const world of [...readers, ...workers]) {
    const earlier = missing.get(world.worldId);
    missing.set(world.worldId, earlier ? { ...earlier, problem: `${earlier.problem} ${world.problem}` } : world);
  }
  return toReport({ fences: [], characters: new Map(), faulty: [], parcels: [] }, [...missing.values()]);
}

function toFinding({ playerId, home, standings, verdict: { hop }, fault }: Faulty): CharacterFinding {
  const { kind, problem, remedy, mendable, choices } = fault;
  return { playerId, home, kind, hop, sightings: standings.map(toSighting), problem, remedy, mendable, choices };
}
