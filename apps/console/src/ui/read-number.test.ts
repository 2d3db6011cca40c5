import { expect, test } from "vitest";
import { ANY_NUMBER, readNumber, wholeNumber } from "./read-number";

const WHOLE = wholeNumber(1, 10_000_000);

test.each([
  ["-12,5", -12.5],
  [" −12.5 ", -12.5],
  ["0,125", 0.125],
  [",5", 0.5],
  ["12,", 12],
  ["12.1250", 12.125],
  ["1,234.5", 1234.5],
  ["1.234,5", 1234.5],
  ["1\u202f234,5", 1234.5],
  ["1.234.567", 1_234_567],
  ["12,34,567", 1_234_567],
  ["1’234", 1234],
  ["１２", 12],
])("%s is read as %d", (text, value) => {
  expect(readNumber(text, ANY_NUMBER)).toEqual({ value });
});

test.each(["", "-", ".", "1,2,3", "1 2", "1,234,5", "0x10", "1e3", "12abc"])("%j is not a number", (text) => {
  expect(readNumber(text, ANY_NUMBER)).toEqual({ problem: ANY_NUMBER.wanted });
});

test("a mark that could mean either is named, with both readings", () => {
  expect(readNumber("-1,500", ANY_NUMBER).problem).toBe("This could be -1500 or -1.5. Type -1500, or -1.5000.");
  expect(readNumber("1.000", WHOLE).problem).toBe("This could be 1000 or 1. Leave out the point.");
});

test("a whole number may be grouped, and a fraction is never run into one", () => {
  expect(readNumber("1,500", WHOLE)).toEqual({ value: 1500 });
  for (const text of ["2,5", "0", "10,000,001"]) expect(readNumber(text, WHOLE)).toEqual({ problem: WHOLE.wanted });
});
