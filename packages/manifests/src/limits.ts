const MIB = 1024 * 1024;

/** For all of a game's manifests together. */
export const MAX_MANIFEST_BYTES = 64 * MIB;
/** Bytes alone don't bound memory: a file of `{},` packs 350,000 objects into a mebibyte. */
export const MAX_VALUES = 3_000_000;
/** Far more than any manifest needs, and far less than would overflow the recursive parser's stack. */
export const MAX_DEPTH = 64;

/** The error for manifests that are too large to load, if they are. */
export function checkManifestSize(files: readonly { path: string; sizeBytes: number }[]): string | undefined {
  const totalBytes = files.reduce((sum, file) => sum + file.sizeBytes, 0);
  if (totalBytes <= MAX_MANIFEST_BYTES) return undefined;
  const largest = files.reduce((one, other) => (other.sizeBytes > one.sizeBytes ? other : one));
  const size = (bytes: number) => `${Math.ceil(bytes / MIB)} MiB`;
  return `${largest.path}: at ${size(largest.sizeBytes)}, it brings the manifests to ${size(totalBytes)}, over the limit of ${size(MAX_MANIFEST_BYTES)}`;
}

/** What the files that must be read leave of the limit on bytes, for those in subfolders. */
export class ByteBudget {
  #leftBytes: number;

  constructor(usedBytes: readonly number[]) {
    this.#leftBytes = usedBytes.reduce((left, used) => left - used, MAX_MANIFEST_BYTES);
  }

  /** Takes room for a file, or says why there is none. */
  take(sizeBytes: number): string | undefined {
    if (sizeBytes > this.#leftBytes)
      return `it would bring the manifests over the limit of ${MAX_MANIFEST_BYTES / MIB} MiB`;
    this.#leftBytes -= sizeBytes;
    return undefined;
  }
}
