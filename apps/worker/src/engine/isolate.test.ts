import { isBroken } from "@sexton/sim";
import { expect, test } from "vitest";
import { isolateBugs } from "./isolate.ts";

const command = (playerId, type = "player.join") => ({ type, playerId });
const isBad = ({ playerId }) => playerId === "bad";

/** `throwers` gives the positions that throw. Unless they are `named`, the run says only that it failed. */
function search(commands, throwers, named) {
  let runs = 0;
  const { tick } = isolateBugs(commands, (some) => {
    runs++;
    const culprits = throwers(some).map((position) => ({ position, error: "a bug" }));
    return culprits.length === 0
      ? { ok: true, tick: some }
      : { ok: false, culprits: named ? culprits : [], error: "a bug" };
  });
  return { runs, broken: positions(tick, isBroken) };
}
const positions = (list, wanted) => list.flatMap((entry, position) => (wanted(entry) ? [position] : []));
const badOnes = (some) => positions(some, isBad);

test("a command that throws only in the wake of another is not blamed", () => {
  const throwers = (some) => (some.some(isBad) ? [0, 1] : []);
  expect(search([command("bad"), command("good")], throwers, true)).toEqual({ runs: 2, broken: [0] });
});

test("thousands of commands that throw cost four runs, and spare the rest", () => {
  const commands = Array.from({ length: 5000 }, (_, i) => command(i % 2 ? "bad" : "good"));
  expect(search(commands, badOnes, true)).toEqual({ runs: 4, broken: badOnes(commands) });
});

test.each([0, 1, 2500, 4999])("a failure outside any command is traced to the one at %i", (at) => {
  const commands = Array.from({ length: 5000 }, (_, i) => command(i === at ? "bad" : "good"));
  expect(search(commands, badOnes, false).broken).toEqual([at]);
});

test("thousands of such failures cost two searches, and spare the commands of other types", () => {
  const commands = Array.from({ length: 5000 }, (_, i) => (i % 2 ? command("bad") : command("good", "player.leave")));
  const { runs, broken } = search(commands, badOnes, false);
  expect(broken).toEqual(badOnes(commands));
  expect(runs).toBeLessThan(32);
});

test("a tick that fails whatever is left out throws", () => {
  expect(() => search([command("good")], () => [0], false)).toThrow("a bug");
  expect(() => search([command("good")], () => [0], true)).toThrow("a bug");
});
