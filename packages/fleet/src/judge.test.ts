import fc from "fast-check";
import { expect, test } from "vitest";
import { judge, keep, lessonFor } from "./judge.ts";

const WORLDS = ["a", "b", "c"];
const DAY_MS = 24 * 60 * 60 * 1000;

function standing(worldId, kind, hop, toWorld, more = {}) {
  const status = kind === "merged" ? "merged" : toWorld === worldId ? "here" : "away";
  const digest = kind === "left" || kind === "arrived" ? `transfer ${hop}` : null;
  return { worldId, kind, hop, toWorld, status, digest, timeMs: 0, keptHop: kind === "left" ? hop - 1 : null, ...more };
}
const here = (worldId, hop, more?) => standing(worldId, hop === 0 ? "never_left" : "arrived", hop, worldId, more);
const left = (worldId, hop, toWorld, more?) => standing(worldId, "left", hop, toWorld, more);
const learned = (worldId, hop, toWorld, more?) => standing(worldId, "learned", hop, toWorld, more);
const voided = (worldId, hop, fromWorld) => standing(worldId, "voided", hop, fromWorld);

const inShort = ({ do: verb, worldId, expectedHop, hop, toWorld }) =>
  `${worldId} at ${expectedHop}: ${verb} ${hop}${toWorld ? ` to ${toWorld}` : ""}`;

test.each([
  ["one who never left", [here("a", 0)]],
  ["a finished hop", [left("a", 1, "b"), here("b", 1)]],
  ["a source that forgot its hop and has no copy", [left("a", 1, "b"), here("c", 2)]],
  ["a finished call-back", [standing("a", "taken_back", 2, "a"), voided("b", 1, "a")]],
  ["one who ended in a namesake", [left("a", 1, "b"), standing("b", "merged", 1, "b")]],
  ["a void of a number that was used again", [left("a", 1, "c"), voided("b", 1, "a"), here("c", 1)]],
])("there is no fault in %s", (_, standings) => {
  expect(judge(standings, WORLDS).fault).toBeUndefined();
});

test.each([
  ["a stale copy", [here("a", 0), here("b", 1)], "two", ["a at 0: retire 1 to b"]],
  ["a stale copy of one who ended", [here("a", 0), standing("b", "merged", 1, "b")], "two", ["a at 0: retire 1 to b"]],
  ["a hop that never arrived", [left("a", 1, "b")], "none", ["b at 0: finish 1"]],
  [
    "a stale copy in the destination",
    [here("a", 0), left("b", 2, "a")],
    "two",
    ["a at 0: retire 1 to b", "a at 1: finish 2"],
  ],
  ["half a call-back", [left("a", 1, "b"), voided("b", 1, "a")], "none", ["a at 1: takeBack 1"]],
  [
    "a call-back that its source forgot",
    [here("a", 0), voided("b", 1, "a")],
    "none",
    ["b at 1: learn 2 to a", "a at 0: learn 2 to a"],
  ],
  [
    "a hop that both ends forgot",
    [left("a", 1, "b"), learned("b", 2, "c")],
    "none",
    ["c at 0: learn 3 to a", "a at 1: revive 3"],
  ],
  [
    "two stale copies and no true one",
    [here("a", 0), here("b", 1), learned("c", 3, "b")],
    "none",
    ["b at 1: learn 4 to b", "a at 0: retire 4 to b"],
  ],
])("%s is mended", (_, standings, kind, steps) => {
  const { fault } = judge(standings, WORLDS);
  expect([fault.kind, fault.mendable, fault.steps.map(inShort)]).toEqual([kind, true, steps]);
});

test.each([
  ["two copies at one hop", [left("a", 1, "c"), here("b", 1, { digest: "other" }), here("c", 1)], "tie", ["b", "c"]],
  ["two transfers to one world", [left("a", 1, "b", { digest: "other" }), here("b", 1)], "tie", ["b", "a"]],
  ["a hop to a world that isn't listed", [left("a", 1, "atlantis")], "none", []],
  [
    "the only copy, when an unlisted world may have another",
    [here("a", 0), learned("b", 2, "atlantis")],
    "none",
    ["a"],
  ],
  ["one of whom nothing is kept", [learned("a", 1, "b")], "none", WORLDS],
])("%s is left to an admin", (_, standings, kind, choices) => {
  expect(judge(standings, WORLDS).fault).toMatchObject({ kind, mendable: false, steps: [], choices });
});

test("a stale copy has the same cause however the character moves on, and a hop under way doesn't", () => {
  const causes = (...standings) => judge(standings, WORLDS).fault.causes;
  expect(causes(here("a", 0), left("b", 2, "c"))).toEqual(expect.arrayContaining(causes(here("a", 0), here("b", 1))));
  expect(causes(left("a", 1, "b"))).not.toEqual(causes(left("a", 1, "b"), left("b", 2, "c")));
});

test("a restored world is taught each hop since its backup, but for one that must still arrive there", () => {
  const lesson = (knownUntilMs, ...standings) => {
    const step = lessonFor({ worldId: "c", knownUntilMs }, standings, judge(standings, WORLDS));
    return step && inShort(step);
  };
  expect(lesson(DAY_MS, left("a", 3, "b"), here("b", 3))).toBe("c at 0: learn 3 to b");
  expect(lesson(DAY_MS + 1, left("a", 3, "b"), here("b", 3))).toBeUndefined();
  expect(lesson(0, left("a", 3, "c"))).toBe("c at 0: learn 2 to a");
  expect(lesson(0, left("a", 1, "c"))).toBeUndefined();
});

/** Any record, whether or not a history leads to it. */
const aStanding = (worldId) => {
  const [hop, other] = [fc.integer({ min: 1, max: 4 }), fc.constantFrom(...WORLDS.filter((id) => id !== worldId))];
  const digest = fc.record({ digest: fc.constantFrom("x", "x", "x", "y") });
  return fc.oneof(
    fc.constant(undefined),
    fc.tuple(fc.nat(4), digest).map(([at, more]) => here(worldId, at, more)),
    fc.tuple(hop, other, digest).map((parts) => left(worldId, ...parts)),
    fc.tuple(hop, other).map((parts) => learned(worldId, ...parts)),
    fc.tuple(hop, other).map((parts) => voided(worldId, ...parts)),
    fc.tuple(hop, other).map(([at, to]) => standing(worldId, "retired", at, to, { keptHop: at - 1 })),
  );
};
const anyStandings = fc
  .tuple(...WORLDS.map(aStanding))
  .map((standings) => standings.filter(Boolean))
  .filter((standings) => standings.some(({ hop }) => hop > 0));

/** What a worker does with a step, which it must accept. */
function apply(standings, step) {
  const { worldId, hop, toWorld } = step;
  const own = standings.find((each) => each.worldId === worldId);
  expect([step.expectedHop, own?.status === "here"]).toEqual([
    own?.hop ?? 0,
    step.do === "retire" || toWorld === worldId,
  ]);
  const record = {
    retire: () => standing(worldId, "retired", hop, toWorld, { keptHop: own.hop }),
    learn: () => learned(worldId, hop, toWorld, { keptHop: own?.keptHop ?? null }),
    finish: () => here(worldId, hop, { digest: standings.find((each) => each.worldId === step.fromWorld).digest }),
    takeBack: () => standing(worldId, "taken_back", hop + 1, worldId),
    revive: () => standing(worldId, "revived", hop, worldId),
  }[step.do]();
  return [...standings.filter((each) => each !== own), record];
}

function stepsFor(standings) {
  const verdict = judge(standings, WORLDS);
  const [choice] = verdict.fault?.choices ?? [];
  return choice ? keep(standings, verdict, choice, WORLDS) : (verdict.fault?.steps ?? []);
}

test("from any records, and wherever the steps are cut short, they end with exactly one copy and no fault", () => {
  const property = fc.property(anyStandings, fc.nat(3), (standings, cut) => {
    const halfway = stepsFor(standings).slice(0, cut).reduce(apply, standings);
    const end = stepsFor(halfway).reduce(apply, halfway);
    expect([end.filter(({ status }) => status === "here").length, judge(end, WORLDS).fault]).toEqual([1, undefined]);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("the order in which the worlds are listed changes no verdict", () => {
  const gist = (standings) => {
    const { hop, fault } = judge(standings, WORLDS);
    return [hop, fault?.kind, fault?.mendable, fault?.choices.toSorted()];
  };
  fc.assert(
    fc.property(anyStandings, (standings) => void expect(gist(standings.toReversed())).toEqual(gist(standings))),
    { seed: 1, numRuns: 3000 },
  );
});
