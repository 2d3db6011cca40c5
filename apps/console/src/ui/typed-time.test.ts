import { expect, test } from "vitest";
import { readTypedTime, toTypedTime } from "./typed-time";

const date = "2026-03-01";
const at = (time: string) => Date.parse(`${date}T${time}`);

test.each([
  ["", "00:00:00.000", "23:59:59.999"],
  ["14", "14:00:00.000", "14:59:59.999"],
  [" 9:05 ", "09:05:00.000", "09:05:59.999"],
  ["0930", "09:30:00.000", "09:30:59.999"],
  ["14.30.05", "14:30:05.000", "14:30:05.999"],
  ["2:30 PM", "14:30:00.000", "14:30:59.999"],
  ["12am", "00:00:00.000", "00:59:59.999"],
])("a period from and to the time %j takes in all of it", (time, first, last) => {
  expect([readTypedTime("From", { date, time }), readTypedTime("To", { date, time })]).toEqual([at(first), at(last)]);
});

test.each(["24:00", "12:60", "13 pm", "noon", "14:"])("%j is not guessed at", (time) => {
  expect(readTypedTime("From", { date, time })).toBeUndefined();
});

test("a link's times are shown as they were typed", () => {
  for (const end of ["From", "To"] as const) {
    for (const typed of [
      { date, time: "" },
      { date, time: "14:30:05" },
      { date: "", time: "" },
    ]) {
      expect(toTypedTime(end, readTypedTime(end, typed) ?? null)).toEqual(typed);
    }
  }
});
