import type { Problems } from "./problems.ts";

export interface ManifestFile {
  /** Relative to the manifests folder, with `/` between its parts. */
  path: string;
  bytes: Uint8Array;
}

const NOT_JSON: [signature: number[], what: string][] = [
  [[0x50, 0x4b, 0x03, 0x04], "a zip archive or a spreadsheet"],
  [[0x1f, 0x8b], "compressed with gzip"],
  [[0xff, 0xfe, 0, 0], "UTF-32"],
  [[0, 0], "UTF-32 or not text"],
];

/**
 * A file's text, from the encodings that editors and Windows tools save in. No library call reads them all: the WHATWG
 * decoders can't tell UTF-8 from Windows-1252, chardet misses UTF-16 with no mark, and jschardet misreads accents.
 */
export function decode({ path, bytes }: ManifestFile, problems: Problems): string | undefined {
  const foreign = foreignFormatOf(bytes);
  if (foreign) {
    problems.error(`${path}: is ${foreign}; save it as JSON in UTF-8`);
    return undefined;
  }
  const encoding = encodingOf(bytes);
  try {
    // The decoder drops one byte order mark; a file that went through two tools can have more.
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/^\ufeff+/, "");
  } catch {
    if (encoding === "utf-8") return decodeLegacy({ path, bytes }, problems);
    problems.error(`${path}: starts as UTF-16 but is damaged or cut short; save it again as UTF-8`);
    return undefined;
  }
}

/** What a file is, if its first bytes show that it isn't JSON in an encoding that we read. */
export function foreignFormatOf(bytes: Uint8Array): string | undefined {
  return NOT_JSON.find(([signature]) => signature.every((byte, index) => bytes[index] === byte))?.[1];
}

/** JSON starts with an ASCII character, so a zero byte gives away UTF-16 that has no byte order mark. */
export function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || second === 0) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || first === 0) return "utf-16be";
  return "utf-8";
}

function decodeLegacy({ path, bytes }: ManifestFile, problems: Problems): string {
  const [valid = ""] = new TextDecoder().decode(bytes).split("\ufffd", 1);
  const line = valid.split(/\r\n?|\n/).length;
  problems.warn(`${path}:${line}: isn't UTF-8, so it was read as Windows-1252; save it as UTF-8 if names look wrong`);
  // Without `stream`, some releases of Node take a short cut through Latin-1, which lacks € and curly quotes.
  return new TextDecoder("windows-1252").decode(bytes, { stream: true }).replace(/^ï»¿/, "");
}
