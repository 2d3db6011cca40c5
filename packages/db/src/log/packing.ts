import { constants, gunzipSync, gzipSync } from "node:zlib";

/** The fastest level. The log is most of what a world writes, and it shrinks several times over even so. */
export function pack(text: string): Buffer {
  return gzipSync(text, { level: constants.Z_BEST_SPEED, chunkSize: 64 * 1024 });
}

/** A stored row fails gzip's own checksum. */
export class UnreadableLog extends Error {
  override name = "UnreadableLog";
}

export function unpack(packed: Buffer): string {
  try {
    return gunzipSync(packed).toString();
  } catch (cause) {
    throw new UnreadableLog("A row of the log is damaged and can't be unpacked", { cause });
  }
}

export function packJson(value: unknown): Buffer {
  return pack(JSON.stringify(value));
}

/** `T` is whatever `packJson` was given for that column. */
export function unpackJson<T>(packed: Buffer): T {
  return JSON.parse(unpack(packed));
}
