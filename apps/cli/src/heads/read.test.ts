import { hash } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { formatHead } from "@sexton/sqlite";
import { afterAll, expect, test } from "vitest";
import { readSavedHeads } from "./read.ts";

const end = { row: 100, timeMs: Date.UTC(2026, 2, 14, 18, 30, 5, 250), hash: hash("sha256", "a row", "base64url") };
const HEADS = [
  { kind: "world", worldId: "EU_west_2.com-row1", chainId: "", ...end },
  { kind: "staff", worldId: "north", chainId: "0123abcd", ...end },
  { kind: "staff", worldId: null, chainId: "0123abcd", ...end },
];
const TEXTS = HEADS.map(formatHead);

const dir = mkdtempSync(join(tmpdir(), "sexton-heads-"));
afterAll(() => rmSync(dir, { recursive: true }));

function fromFile(contents) {
  writeFileSync(join(dir, "saved"), contents);
  return readSavedHeads([], [join(dir, "saved")]);
}

test("a head in the released format is read", () => {
  expect(
    readSavedHeads(
      [
        "sxhead1-staff-0123abcd-north-row100-20260314T183005250Z-adc376f3b632de3ca02e1b6597d37c8143147c2f4287c8d0df9ecf0ee3bda9fc-d731927c",
      ],
      [],
    ),
  ).toEqual([HEADS[1]]);
});

test("a head has nothing that a chat, JSON or a shell would change", () => {
  for (const text of TEXTS) expect(text).toMatch(/^([A-Za-z\d-]|\.\d)+$/);
});

const bodies = TEXTS.map((head) => ({ type: "audit.head", data: { head, hash: end.hash } }));
test.each([
  ["JSON", JSON.stringify(bodies, null, 2)],
  ["JSON lines, each delivered twice", [...bodies, ...bodies].map((body) => JSON.stringify(body)).join("\n")],
  ["a chat's JSON", JSON.stringify({ channel: "sexton-heads", text: `Head:\n${TEXTS.join("\n")}` })],
  ["a chat's HTML", TEXTS.map((text) => `<p>Café said <code>${text}</code>.</p>`).join("")],
  ["Notepad's text", `\ufeff${TEXTS.join(" \r\n\r\n")}`],
  ["UTF-16", Buffer.from(`\ufeff${TEXTS.join("\r\n")}`, "utf16le").swap16()],
  ["UTF-8 with UTF-16 appended", Buffer.concat([Buffer.from(TEXTS[0]), Buffer.from(TEXTS.join("\r\n"), "utf16le")])],
  ["lines that lost their breaks", TEXTS.join("")],
])("heads are found in %s", (_name, contents) => expect(fromFile(contents)).toEqual(HEADS));

test("a head with any character changed, lost or added is refused, even beside a whole one", () => {
  for (const text of TEXTS) {
    for (let at = 1; at < text.length; at++) {
      const [before, after] = [text.slice(0, at), text.slice(at + 1)];
      for (const middle of ["", text[at] === "7" ? "8" : "7", `\n${text[at]}`, `\u200b${text[at]}`])
        expect(() => readSavedHeads([`${TEXTS[0]} ${before}${middle}${after}`], [])).toThrow("is damaged");
    }
  }
});

test.each([
  ["saved:3 has a damaged head", `${TEXTS[0]}\r\n\r\n${TEXTS[1].slice(0, 60)}…`],
  ["saved:1 has a damaged head", TEXTS[0].slice(9)],
  ["There is no head in", "Nothing was posted."],
  ["is compressed", gzipSync(TEXTS[0])],
])("a file is refused with: %s", (message, contents) => expect(() => fromFile(contents)).toThrow(message));

test("a missing file, a folder and a file's name in place of a head are each named", () => {
  expect(() => readSavedHeads([], [join(dir, "none")])).toThrow("none doesn't exist");
  expect(() => readSavedHeads([], [dir])).toThrow("is a folder");
  expect(() => readSavedHeads(["heads.txt"], [])).toThrow("use --heads");
});
