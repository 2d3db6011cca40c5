import { countUnits } from "@sexton/sim";
import fc from "fast-check";
import { expect, test } from "vitest";
import { approvalReasons, EMPTY_PLAN, itemsOf, planWithin } from "./plan";
import { readQuantity } from "./quantity-row";

const sharks = (quantity) => (quantity > 0 ? [{ itemId: "shark", quantity, name: "Shark", value: 100 }] : []);

function deathWith(units) {
  const fates = Object.entries(units).flatMap(([fate, quantity]) =>
    sharks(quantity).map((item) => ({ ...item, fate, stacked: false, tick: 1 })),
  );
  return { carried: sharks(1), fates };
}

test("a plan takes all that it may, never more than was asked, and mints only within its limit", () => {
  const few = fc.nat(5);
  const fates = fc.record({ ground: few, destroyed: few, taken: few, recovered: few });
  fc.assert(
    fc.property(fates, fc.nat(20), few, (units, asked, maxMinted) => {
      const plan = planWithin(deathWith(units), sharks(asked), sharks(maxMinted));
      const lost = units.ground + units.destroyed;
      const total = Math.min(asked, lost + Math.min(units.taken, maxMinted));
      expect(countUnits(itemsOf(plan), "shark")).toBe(total);
      expect(countUnits(plan.minted, "shark")).toBe(Math.max(0, total - lost));
    }),
    { seed: 1 },
  );
});

test("a total that reaches the threshold needs no approval, and one that passes it does", () => {
  const plan = { ...EMPTY_PLAN, moved: sharks(1), recreated: sharks(2) };
  expect(approvalReasons(plan, { used: 700, threshold: 1000 })).toEqual([]);
  expect(approvalReasons(plan, { used: 701, threshold: 1000 })).toEqual(["threshold"]);
});

test("a quantity may have its digits grouped, but a decimal is never read as a larger number", () => {
  const read = (text) => readQuantity(text, 50_000);
  expect(["1500", "1,500", " 1 500 "].map(read)).toEqual([1500, 1500, 1500]);
  expect(["1,5", "1.500", "1e3", "-1", "0", "", "50,001"].filter(read)).toEqual([]);
});
