import { MAX_STACK } from "@sexton/protocol";
import { z } from "zod";

const MAX_NAME_LENGTH = 1000;

export const flag = z.boolean();
export const text = z
  .string()
  .max(MAX_NAME_LENGTH)
  .refine((value) => !/\p{Surrogate}/u.test(value), "must be well-formed Unicode");
export const amount = z.number().min(0).max(Number.MAX_SAFE_INTEGER);
export const chance = z.number().refine((value) => value >= 0 && value <= 1, "must be a chance from 0 to 1");
export const count = z.int().min(0).max(MAX_STACK);
export const coordinate = z.number().min(-1e9).max(1e9);

/** Leaves out `1,500`, `1.500` and `007`, which mean different things to different people. */
const PLAIN_NUMBER = /^(?![1-9]\d{0,2}\.\d{3}$)-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

/** What a value would be with its quotes taken off, or for a whole number, such as a numeric id, put on. */
export function unquote(value: unknown): string | number | boolean | undefined {
  if (Number.isSafeInteger(value)) return String(value);
  if (typeof value !== "string") return undefined;
  const bare = value.trim().toLowerCase();
  if (bare === "true" || bare === "false") return bare === "true";
  return PLAIN_NUMBER.test(bare) ? Number(bare) + 0 : undefined;
}

const TYPES: Record<string, string> = {
  string: "text",
  number: "a plain number",
  int: "a whole number",
  boolean: "true or false",
};

/** Completes "must be …". */
export function explainIssue(issue: z.core.$ZodIssue | undefined): string {
  switch (issue?.code) {
    case "invalid_type":
      return TYPES[issue.expected] ?? issue.expected;
    case "too_small":
      return issue.origin === "string" ? "some text" : `${issue.minimum} or more`;
    case "too_big":
      return `at most ${issue.maximum}${issue.origin === "string" ? " characters" : ""}`;
    default:
      return issue?.message.replace(/^must be /, "") ?? "valid";
  }
}
