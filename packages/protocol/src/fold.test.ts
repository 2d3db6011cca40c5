import { expect, test } from "vitest";
import { foldName } from "./fold.ts";

test.each([
  ["ÉOWYN", "eowyn"],
  ["E\u0301owyn", "Éowyn"],
  ["ДРАКОН", "дракон"],
  ["ΟΔΥΣΣΕΎΣ", "οδυσσευς"],
  ["Straße", "STRASSE"],
  ["İpek Işık", "ipek isik"],
  ["Søren Łukasz", "soren lukasz"],
  ["Zamorak’s  brew", " zamorak's\u00a0brew"],
  ["O´Brien", "OBrien"],
  ["Ｒｏｂ", "rob"],
])("%s is found by %s", (name, typed) => {
  expect(foldName(typed)).toBe(foldName(name));
});

test("marks that make another letter are kept", () => {
  expect(foldName("ガ")).not.toBe(foldName("カ"));
  expect(foldName("한글")).toBe("한글");
});
