// A head is the end of an audit chain, as a line of text that is kept where the file's writers can't change it.
import { hash as digest } from "node:crypto";

export interface ChainRow {
  row: number;
  timeMs: number;
  hash: string;
}

export interface Head extends ChainRow {
  kind: "world" | "staff";
  /** For a staff file, the world in whose folder it is. A fleet console's has none. */
  worldId: string | null;
  /** Tells staff chains apart wherever they are moved or imported. Empty for a world's. */
  chainId: string;
}

/** A chain is known by its first row. */
export const chainIdOf = (firstHash: string) => digest("sha256", firstHash).slice(0, 8);

// Chats make italics of underscores, emoji of colons and links of names with dots. The head has none of those.
const escapeId = (id: string) => id.replace(/[._]/g, (found) => (found === "." ? ".2e" : ".5f"));
const unescapeId = (text: string) => text.replace(/\.2e|\.5f/g, (found) => (found === ".2e" ? "." : "_"));
const checksumOf = (text: string) => digest("sha256", text).slice(0, 8);

/** The format is released: a head that was saved must verify for ever. */
export function formatHead({ kind, worldId, chainId, row, timeMs, hash }: Head): string {
  const text = [
    "sxhead1",
    kind === "world" ? kind : `${kind}-${chainId}`,
    ...(worldId === null ? [] : [escapeId(worldId)]),
    `row${row}`,
    new Date(timeMs).toISOString().replace(/[-:.]/g, ""),
    Buffer.from(hash, "base64url").toString("hex"),
  ].join("-");
  return `${text}-${checksumOf(text)}`;
}

export const withText = (head: Head) => ({ ...head, text: formatHead(head) });

const WHOLE = [
  "sxhead1",
  "(?:world|staff-(?<chainId>[0-9a-f]{8}))(?:-(?<world>[a-z0-9.-]{1,192}?))?",
  String.raw`row(?<row>\d{1,15})`,
  String.raw`(?<time>\d{8}T\d{9}Z)`,
  "(?<hex>[0-9a-f]{64})",
  "(?<checksum>[0-9a-f]{8})",
].join("-");
/** Either end of a head gives away one that is no longer whole. */
const HEAD_OR_PART = new RegExp(String.raw`${WHOLE}|sxhead\d|\d{8}T\d{9}Z-[0-9a-f]{32}`, "gi");

/** Every head in a text, whatever is around it. One that was cut or changed has only its offset. */
export function* findHeads(text: string): Generator<{ offset: number; head?: Head }> {
  for (const { 0: found, index: offset, groups = {} } of text.matchAll(HEAD_OR_PART)) {
    const { chainId, world, row, time = "", hex = "", checksum } = groups;
    const timeMs = Date.parse(time.replace(/(....)(..)(..T..)(..)(..)/, "$1-$2-$3:$4:$5."));
    if (checksum !== checksumOf(found.slice(0, found.lastIndexOf("-"))) || Number.isNaN(timeMs)) {
      yield { offset };
      continue;
    }
    const head: Head = {
      kind: chainId === undefined ? "world" : "staff",
      worldId: world === undefined ? null : unescapeId(world),
      chainId: chainId ?? "",
      row: Number(row),
      timeMs,
      hash: Buffer.from(hex, "hex").toString("base64url"),
    };
    yield { offset, head };
  }
}
