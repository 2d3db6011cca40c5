import { expect, test } from "vitest";
import { z } from "zod";
import { plainMessage } from "./plain-message.ts";

test.each([
  ["Give a whole number.", z.int(), 1.5],
  ["Give 0 or more.", z.int().min(0), -1],
  ["Fill this in.", z.string().min(1), ""],
  ["Keep it within 2,000 characters.", z.string().max(2000), "x".repeat(2001)],
  ["Choose one of: a, b.", z.enum(["a", "b"]), "c"],
  ["Give an email address.", z.email(), "ann"],
  ["This isn't something that can go here.", z.strictObject({}), { extra: 1 }],
  ["Give a reason.", z.string().min(1, "Give a reason."), ""],
  ["It must be even.", z.int().multipleOf(2, "must be even"), 1],
])("a field is told: %s", (message, schema, input) => {
  expect(schema.safeParse(input).error.issues.map(plainMessage)).toEqual([message]);
});
