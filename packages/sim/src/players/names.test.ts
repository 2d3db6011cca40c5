import fc from "fast-check";
import { expect, test } from "vitest";
import { cleanName } from "./names.ts";

test.each([
  ["is normalised to NFKC", "Ｇｏｂｌｉｎ ﬁend", "Goblin fiend"],
  ["loses markup characters", `<script>alert("x" & 'y')</script>`, "scriptalert(x  y)/script"],
  ["loses markup characters in their full-width forms", "＜b＞", "b"],
  ["loses zero-width characters", "Go\u200bb\u200dl\ufeffin", "Goblin"],
  ["loses bidi overrides", "\u202eGob\u2067lin", "Goblin"],
  ["loses control characters", "Gob\0\r\n\u001blin", "Goblin"],
  ["is trimmed", "  Goblin \u200b ", "Goblin"],
  ["is cut to 64 code points", "🐉".repeat(70), "🐉".repeat(64)],
  ["has a Cyrillic look-alike in a Latin word folded", "Dr\u0430gon", "Dragon"],
  ["has a Greek look-alike in a Latin word folded", "G\u03bfblin", "Goblin"],
  ["has a look-alike folded that a digit sets apart", "Z3r0\u0445", "Z3r0x"],
  ["has a look-alike folded that a zero-width character set apart", "Dr\u200b\u0430\u200bgon", "Dragon"],
  ["keeps a wholly Cyrillic or Greek word", "Сорока the Ορκος", "Сорока the Ορκος"],
  ["has blank letters turned into spaces", "\u3164Gob\uffa0lin\u2800", "Gob lin"],
  ["of blank letters is unknown", "\u3164\u115f\u1160\u2800", "unknown"],
  ["of marks that draw nothing is unknown", "\u034f \ufe0f\u17b4", "unknown"],
  ["keeps the selector of an emoji", "\u2764\ufe0f", "\u2764\ufe0f"],
  ["that ends up empty is unknown", " <&> ", "unknown"],
])("a name %s", (_rule, raw, clean) => expect(cleanName(raw)).toBe(clean));

test("any name comes out short, normalised and free of unwanted characters", () => {
  const awkward = fc.constantFrom("e", "\u0435", "\u0301", "\u200b", "<", "\u0338", " ", "\ud83d", "ﷺ");
  const names = fc.oneof(fc.string({ unit: "binary", maxLength: 100 }), fc.string({ unit: awkward, maxLength: 100 }));
  const property = fc.property(names, (raw) => {
    const name = cleanName(raw);
    expect(name).toMatch(/^[^\p{Cc}\p{Cf}\p{Surrogate}<>'"&]{1,64}$/u);
    expect(name).toBe(name.normalize("NFKC").trim());
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
