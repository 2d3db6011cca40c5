import { expect, test } from "vitest";
import { layoutFor } from "./table-layout";

test("a table gives up its secondary columns, and then its grid, before a name is squeezed out", () => {
  const columns = [{ width: 200 }, {}, {}, { width: 200 }, { width: 400, secondary: true }];
  expect([1100, 950, 620, 560].map((width) => layoutFor(columns, width))).toEqual([
    "full",
    "compact",
    "compact",
    "flowing",
  ]);
});
