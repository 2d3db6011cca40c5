// Where one character belongs, from what each world last knew of it. No I/O.
import type { Answers } from "@sexton/reader";
import type { CharacterFinding, Sighting } from "./report.ts";

/** A world's last record of a character. */
export interface Standing extends Sighting {
  kind: Answers["hops"]["history"]["rows"][number]["kind"] | "never_left";
  /** Of the transfer, if the record has one. */
  digest: string | null;
  timeMs: number;
  /** The hop at which it lived here, if this world keeps what it then held: a transfer that left, or a retired copy. */
  keptHop: number | null;
}

/** A staff command for one world. It is refused unless `expectedHop` is still the highest that that world knows. */
export type Step = { worldId: string; expectedHop: number; hop: number } & (
  | { do: "retire" | "learn"; toWorld: string }
  | { do: "finish"; fromWorld: string }
  | { do: "takeBack" | "revive" }
);

export interface Fault extends Pick<CharacterFinding, "kind" | "problem" | "remedy" | "mendable" | "choices"> {
  /** Worlds are read one after another, so a fault is real only if a second read gives one of the same causes. */
  causes: string[];
  /** In order. One that fails ends them. */
  steps: Step[];
}

export interface Verdict {
  /** The highest. */
  hop: number;
  /** Where that hop leads: more than one world only in a tie. */
  destinations: [string, ...string[]];
  /** The world that keeps the transfer, while the character is on its way. */
  source?: string;
  fault?: Fault;
}

const list = new Intl.ListFormat("en");
const lives = ({ status }: Standing) => status === "here";
const idsOf = (standings: readonly Standing[]) => standings.map(({ worldId }) => worldId);
const hopIn = (standings: readonly Standing[], id: string) => standings.find(({ worldId }) => worldId === id)?.hop ?? 0;

/** `standings` has at least one, and at most one a world. `worldIds` is the whole fleet. */
export function judge(standings: readonly Standing[], worldIds: readonly string[]): Verdict {
  const hop = Math.max(...standings.map((standing) => standing.hop));
  const highest = standings.filter((standing) => standing.hop === hop);
  // A void says only that the hop doesn't lead there, so it disagrees with nothing.
  const claims = highest.filter(({ kind }) => kind !== "voided");
  const [destination = "", ...rivals] = new Set(claims.length ? claims.map(({ toWorld }) => toWorld) : idsOf(highest));
  const verdict: Verdict = { hop, destinations: [destination, ...rivals] };
  const digests = new Set(claims.flatMap(({ digest }) => digest ?? []));
  if (digests.size > 1 || (claims.length > 0 && rivals.length > 0)) {
    return { ...verdict, fault: tie(standings, claims, hop) };
  }

  const stale = standings.filter((standing) => lives(standing) && standing.hop < hop);
  if (claims.some(({ status }) => status !== "away")) {
    return stale.length === 0 ? verdict : { ...verdict, fault: copied(stale, hop, destination) };
  }
  const source = claims.find(({ kind }) => kind === "left")?.worldId;
  if (source === undefined) return { ...verdict, fault: forgotten(standings, verdict, worldIds) };
  return { ...verdict, source, fault: onItsWay(standings, stale, { hop, source, destination }, worldIds) };
}

function retire({ worldId, hop: expectedHop }: Standing, hop: number, toWorld: string): Step {
  return { do: "retire", worldId, expectedHop, hop, toWorld };
}

const staleCauses = (stale: readonly Standing[]) => stale.map(({ worldId, hop }) => `stale ${worldId} ${hop}`);
const staleIn = (stale: readonly Standing[]) => `a stale copy lives in ${list.format(idsOf(stale))}`;

function copied(stale: readonly Standing[], hop: number, destination: string): Fault {
  return {
    kind: "two",
    problem: `Hop ${hop} took it to ${destination}, and ${staleIn(stale)}.`,
    remedy: `A mend retires the copy in ${list.format(idsOf(stale))}.`,
    mendable: true,
    choices: [],
    causes: staleCauses(stale),
    steps: stale.map((copy) => retire(copy, hop, destination)),
  };
}

function onItsWay(
  standings: readonly Standing[],
  stale: readonly Standing[],
  { hop, source, destination }: { hop: number; source: string; destination: string },
  worldIds: readonly string[],
): Fault {
  // A copy in the destination is put one hop back, which leaves this one free to arrive.
  const steps = stale.map((copy) =>
    copy.worldId === destination ? retire(copy, hop - 1, source) : retire(copy, hop, destination),
  );
  const known = worldIds.includes(destination);
  const retiring = stale.length > 0 ? `retires the copy in ${list.format(idsOf(stale))}, and ` : "";
  let [state, remedy] = ["which is not in the worlds file", `Add ${destination} to the file, or call the hop back.`];
  if (hopIn(standings, destination) === hop && standings.some(isVoidIn(destination))) {
    [state, remedy] = ["which has voided that hop", `A mend ${retiring}has ${source} take it back.`];
    steps.push({ do: "takeBack", worldId: source, expectedHop: hop, hop });
  } else if (known) {
    [state, remedy] = ["which doesn't have it", `A mend ${retiring}finishes the hop.`];
    const expectedHop = idsOf(stale).includes(destination) ? hop - 1 : hopIn(standings, destination);
    steps.push({ do: "finish", worldId: destination, expectedHop, hop, fromWorld: source });
  }
  const also = stale.length > 0 ? `, and ${staleIn(stale)}` : "";
  return {
    kind: stale.length > 0 ? "two" : "none",
    problem: `At hop ${hop} it left ${source} for ${destination}, ${state}${also}.`,
    remedy,
    mendable: known,
    choices: [],
    causes: [`between ${hop}`, ...staleCauses(stale)],
    steps,
  };
}

const isVoidIn = (id: string) => (standing: Standing) => standing.worldId === id && standing.kind === "voided";

/** Both ends of the highest hop have gone back, so the character goes on from the latest state that is left of it. */
function forgotten(standings: readonly Standing[], verdict: Verdict, worldIds: readonly string[]): Fault {
  const [destination] = verdict.destinations;
  const fault = {
    kind: "none" as const,
    problem: `Hop ${verdict.hop} took it to ${destination}, and no world has it or that transfer.`,
    // Only worlds that all stood still between the reads show that it is nowhere.
    causes: [standings.map(({ worldId, hop, kind }) => `${worldId} ${hop} ${kind}`).join()],
  };
  const forAdmin = (remedy: string, choices: string[]) => ({ ...fault, remedy, mendable: false, choices, steps: [] });
  const [latest, ...asLate] = latestStates(standings);
  if (!worldIds.includes(destination)) {
    const remedy = `Add ${destination} to the worlds file. If it is gone, an admin chooses where the character goes on.`;
    return forAdmin(remedy, latest ? [latest, ...asLate] : [...worldIds]);
  }
  if (!latest) return forAdmin("No world keeps anything of it. An admin chooses where it starts again.", [...worldIds]);
  if (asLate.length > 0) {
    return { ...forAdmin("An admin chooses which world's copy goes on.", [latest, ...asLate]), kind: "tie" };
  }
  const remedy = `A mend has it go on in ${latest}, which keeps the latest state of it.`;
  return { ...fault, remedy, mendable: true, choices: [], steps: keep(standings, verdict, latest, worldIds) };
}

function latestStates(standings: readonly Standing[]): string[] {
  // At the same hop, a copy that still lives is later than one that doesn't.
  const lateness = (standing: Standing) => (lives(standing) ? standing.hop + 0.5 : (standing.keptHop ?? -1));
  const latest = Math.max(0, ...standings.map(lateness));
  return idsOf(standings.filter((standing) => lateness(standing) === latest));
}

function tie(standings: readonly Standing[], claims: readonly Standing[], hop: number): Fault {
  const hasArrived = ({ digest }: Standing) => claims.some((claim) => lives(claim) && claim.digest === digest);
  const waiting = claims.filter((claim) => claim.kind === "left" && !hasArrived(claim));
  const choices = idsOf([...standings.filter(lives), ...waiting]);
  const accounts = claims.map(({ worldId, toWorld }) =>
    worldId === toWorld ? `${worldId} has it` : `${worldId} sees it go to ${toWorld}`,
  );
  return {
    kind: "tie",
    problem: `Hop ${hop} was made more than once: ${list.format(accounts)}.`,
    remedy: "An admin chooses which world's copy goes on.",
    mendable: false,
    choices: choices.length > 0 ? choices : idsOf(standings),
    causes: [`tie ${hop}`],
    steps: [],
  };
}

/**
 * Makes one world's copy the character, at a new highest hop. Transfers that could still arrive are spent first, and
 * other copies are retired last, so that wherever this is cut short a mend can go on.
 */
export function keep(
  standings: readonly Standing[],
  verdict: Verdict,
  toWorld: string,
  worldIds: readonly string[],
): Step[] {
  const hop = verdict.hop + 1;
  const living = standings.filter(lives);
  const at = (worldId: string) => ({ worldId, expectedHop: hopIn(standings, worldId), hop });
  const spent = verdict.destinations.filter(
    (worldId) => worldId !== toWorld && worldIds.includes(worldId) && !idsOf(living).includes(worldId),
  );
  return [
    ...spent.map((worldId): Step => ({ do: "learn", ...at(worldId), toWorld })),
    idsOf(living).includes(toWorld) ? { do: "learn", ...at(toWorld), toWorld } : { do: "revive", ...at(toWorld) },
    ...living.filter(({ worldId }) => worldId !== toWorld).map((copy) => retire(copy, hop, toWorld)),
  ];
}

/** Worlds' clocks may differ by this much. */
const CLOCK_MARGIN_MS = 24 * 60 * 60 * 1000;

/**
 * What a restored world must be told, or it would take a transfer that it has taken before. No other world can say
 * whether the character ever passed through it, so it is told of all that have moved since its backup.
 */
export function lessonFor(
  { worldId, knownUntilMs }: { worldId: string; knownUntilMs: number },
  standings: readonly Standing[],
  { hop: highest, destinations, source }: Verdict,
): Step | undefined {
  const own = standings.find((standing) => standing.worldId === worldId);
  // A hop that is on its way here must stay free to arrive.
  const [hop, toWorld] = destinations.includes(worldId) ? [highest - 1, source] : [highest, destinations[0]];
  const expectedHop = own?.hop ?? 0;
  if (expectedHop >= hop || own?.status === "here" || toWorld === undefined) return undefined;
  const isOld = standings.some((each) => each.hop >= hop && each.timeMs < knownUntilMs - CLOCK_MARGIN_MS);
  return isOld ? undefined : { do: "learn", worldId, expectedHop, hop, toWorld };
}
