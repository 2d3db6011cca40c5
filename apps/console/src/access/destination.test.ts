import { expect, test } from "vitest";
import { destinationOf } from "./destination";

test("signing in returns to the console's own page, with its filters", () => {
  expect(destinationOf("/audit?player=a%20b")).toBe("/audit?player=a%20b");
});

test.each([
  "https://example.com",
  "//example.com",
  "/\\example.com",
  "/.//example.com",
  "javascript:alert(1)",
  undefined,
])("signing in never leads off to %s", (next) => expect(destinationOf(next)).toBe("/"));
