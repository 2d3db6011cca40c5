import type { printParseErrorCode } from "jsonc-parser";
import { codePointOf, quote } from "./problems.ts";

type Code = ReturnType<typeof printParseErrorCode>;

const CAUSES: Partial<Record<Code, string>> = {
  CommaExpected: "a comma is missing before",
  ColonExpected: "a colon is missing before",
  ValueExpected: "expected a value but found",
  PropertyNameExpected:
    "expected a field name in double quotes (is a } missing, or a comma inside a number?) but found",
  CloseBraceExpected: "a } is missing before",
  CloseBracketExpected: "a ] is missing before",
  EndOfFileExpected: "a file holds one value, so put several entries in [ ] with commas between them; found a further",
  UnexpectedEndOfString: "the closing quote is missing from",
  UnexpectedEndOfComment: "the closing */ is missing from",
  UnexpectedEndOfNumber: "digits are missing from",
  InvalidEscapeCharacter: "a backslash must be doubled in",
  InvalidUnicode: "\\u needs four hex digits in",
  InvalidCharacter: "a tab or other control character must be escaped in",
};

/** Habits from word processors, other languages and version control, by how the offending text starts. */
const HABITS: [start: RegExp, advice: string][] = [
  [/^[“”„‟‘’«»]/, 'curly quotes, as a word processor types them, must be straight ones (")'],
  [/^```/, "remove the Markdown fences round the JSON"],
  [/^['`]/, 'text needs double quotes (")'],
  [/^(<{7}|={7}|>{7})/, "a merge conflict is unresolved"],
  [/^</, "this is HTML or XML, not JSON"],
  [/^#/, "a comment starts with //"],
  [/^(true|false|null|none)\b/i, "write true, false or null, in lower case"],
  [/^-?(NaN|Infinity|undefined)\b/, "JSON has no such value"],
  [/^[-+−–._\d]/, "write a number with plain digits, such as 1500, -2 or 0.5"],
  [/^\p{L}/u, "field names and text need double quotes"],
];

/** Says what is wrong at a place where the JSON parser gave up, and how to mend it. */
export function explainSyntaxError(code: Code, text: string, offset: number, length: number): string {
  const token = text.slice(offset, offset + length);
  if (token === "") return explainEarlyEnd(text);
  if (code === "CommaExpected" && /^\d/.test(token) && text.charAt(offset - 1) === "0") {
    return "a number can't start with 0";
  }
  if (code === "UnexpectedEndOfString" && /[“”]/.test(token)) return `a curly quote can't close ${quote(token)}`;
  if (code !== "InvalidSymbol") return `${CAUSES[code] ?? "can't read"} ${quote(token)}`;

  const [invisible] = /^[\p{Z}\p{C}]/u.exec(token) ?? [];
  if (invisible) return `remove the invisible character ${codePointOf(invisible)}, or type a plain space in its place`;
  const [, advice = "JSON has no such symbol"] = HABITS.find(([start]) => start.test(token)) ?? [];
  return `found ${quote(token)}: ${advice}`;
}

function explainEarlyEnd(text: string): string {
  return /[[{]/.test(text) ? "the file ends early: it is cut short, or a ] or } is missing" : "the file is empty";
}
