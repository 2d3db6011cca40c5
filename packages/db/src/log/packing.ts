import { constants, gunzipSync, gzipSync } from "node:zlib";

/** The fastest level. The log is most of what a world writes, and it shrinks several times over even so. */
export function pack(text: string): Buffer {
  return gzipSync(text, { level: constants.Z_BEST_SPEED, chunkSize: 64 * 1024 });
}

export function unpack(packed: Buffer): string {
  return gunzipSync(packed).toString();
}

export function packJson(value: unknown): Buffer {
  return pack(JSON.stringify(value));
}

/** `T` is whatever `packJson` was given for that column. */
export function unpackJson<T>(packed: Buffer): T {
  return JSON.parse(unpack(packed));
}
