import { constants, gunzipSync, gzipSync } from "node:zlib";

/** A JSON line for each value. Each is a gzip member of its own, so that all of the text is never in memory at once. */
export function packJsonLines(values: readonly unknown[]): Buffer {
  const options = { level: constants.Z_BEST_SPEED, chunkSize: 64 * 1024 };
  return Buffer.concat(values.map((value) => gzipSync(`${JSON.stringify(value)}\n`, options)));
}

/** A stored row fails gzip's own checksum. */
export class UnreadableLog extends Error {
  override name = "UnreadableLog";
}

function gunzip(packed: Buffer): Buffer {
  try {
    return gunzipSync(packed);
  } catch (cause) {
    throw new UnreadableLog("A row of the log is damaged and can't be unpacked", { cause });
  }
}

export function unpack(packed: Buffer): string {
  return gunzip(packed).toString();
}

/** `T` is whatever that column was given. */
export function unpackJson<T>(packed: Buffer): T {
  return JSON.parse(unpack(packed));
}

/** Line by line, since together they may be longer than a string can be. */
export function unpackJsonLines<T>(packed: Buffer): T[] {
  const values: T[] = [];
  for (let rest = gunzip(packed); rest.length > 0; ) {
    const length = rest.indexOf("\n") + 1 || rest.length;
    values.push(JSON.parse(rest.toString("utf8", 0, length)));
    rest = rest.subarray(length);
  }
  return values;
}
