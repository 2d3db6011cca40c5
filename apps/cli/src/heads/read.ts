// Saved heads, from wherever people keep them.
import { readFileSync, statSync } from "node:fs";
import { UserError } from "@sexton/protocol";
import { findHeads, formatHead, type Head } from "@sexton/sqlite";

const MAX_FILE_BYTES = 256 * 2 ** 20;
/** How zip and gzip files start. A chat's export often comes as one. */
const PACKED = ["PK\x03\x04", "\x1f\x8b"];

const DAMAGED = "it was cut short or changed, or is from a newer release";

/** Each once, however often it was saved. A damaged one is an error, since it may be the one that would have failed. */
export function readSavedHeads(texts: string[], files: string[]): Head[] {
  const heads = new Map<string, Head>();
  const keep = (head: Head) => heads.set(formatHead(head), head);

  for (const [index, text] of texts.entries()) {
    const name = texts.length > 1 ? `--head number ${index + 1}` : "--head";
    const found = [...findHeads(text)];
    if (found.length === 0)
      throw new UserError(`${name} has no head, which starts "sxhead1-". For a file, use --heads.`);
    for (const { head } of found) keep(head ?? refuse(`${name} is damaged: ${DAMAGED}. Copy it again, on one line.`));
  }

  for (const file of files) {
    const text = readAscii(file);
    let count = 0;
    for (const { head, offset } of findHeads(text)) {
      keep(head ?? refuse(`${file}:${lineAt(text, offset)} has a damaged head: ${DAMAGED}. Mend it or take it out.`));
      count++;
    }
    // One day of a chat's export may well have none.
    if (count === 0 && texts.length + files.length > 1) console.error(`warning: ${file} has no head`);
  }
  if (heads.size === 0 && files.length > 0) refuse(`There is no head in ${files.join(", ")}. One starts "sxhead1-".`);
  return [...heads.values()];
}

function refuse(message: string): never {
  throw new UserError(message);
}

const lineAt = (text: string, offset: number) => text.slice(0, offset).split(/\r\n?|\n/).length;

/** Heads are ASCII. Without its zero bytes, so is their UTF-16, even where PowerShell has appended it to UTF-8. */
function readAscii(file: string): string {
  let text: string;
  try {
    if (statSync(file).size > MAX_FILE_BYTES) refuse(`${file} is over 256 MiB, the limit. Split it into several.`);
    text = readFileSync(file, "latin1");
  } catch (error) {
    if (!(error instanceof Error && "code" in error)) throw error;
    if (error.code === "EISDIR") refuse(`${file} is a folder. Name the files in it.`);
    refuse(`${file} ${error.code === "ENOENT" ? "doesn't exist" : `can't be read (${error.code})`}.`);
  }
  if (PACKED.some((start) => text.startsWith(start))) refuse(`${file} is compressed. Unpack it, or save it as text.`);
  return text.replaceAll("\0", "");
}
