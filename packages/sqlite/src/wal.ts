// Follows the pages that another process commits. The two files' formats are at https://www.sqlite.org/walformat.html.
import { readSync } from "node:fs";
import { endianness } from "node:os";

const INDEX_HEADER_BYTES = 48;
const [LAST_FRAME_AT, SALT_AT, BACKFILLED_AT] = [16, 32, 96];
const WAL_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
const [FRAME_SALT_AT, SALT_BYTES] = [8, 8];

export interface WalEnd {
  /** Changes each time the WAL starts again from its first frame. */
  salt: Buffer;
  /** How many frames are committed, and how many of those the main file already has. */
  frames: number;
  backfilled: number;
}

/** From the `-shm` file. Undefined if a commit was changing it just then. */
export function readWalEnd(index: number): WalEnd | undefined {
  const read = () => {
    const bytes = Buffer.alloc(BACKFILLED_AT + 4);
    readSync(index, bytes, 0, bytes.length, 0);
    return bytes;
  };
  const bytes = read();
  const copyOfHeader = (copy: number) => bytes.subarray(copy * INDEX_HEADER_BYTES, (copy + 1) * INDEX_HEADER_BYTES);
  if (!copyOfHeader(0).equals(copyOfHeader(1)) || !bytes.equals(read())) return undefined;
  const numberAt = (offset: number) => bytes[endianness() === "LE" ? "readUInt32LE" : "readUInt32BE"](offset);
  const frames = numberAt(LAST_FRAME_AT);
  return {
    salt: bytes.subarray(SALT_AT, SALT_AT + SALT_BYTES),
    frames,
    backfilled: Math.min(frames, numberAt(BACKFILLED_AT)),
  };
}

/** The frames that follow the first `after`, each as its page's number, from 1, and content. The buffer is reused. */
export function* readFrames(wal: number, pageBytes: number, after: number, end: WalEnd): Generator<[number, Buffer]> {
  const frame = Buffer.alloc(FRAME_HEADER_BYTES + pageBytes);
  for (let index = after; index < end.frames; index++) {
    const length = readSync(wal, frame, 0, frame.length, WAL_HEADER_BYTES + index * frame.length);
    if (length < frame.length || !frame.subarray(FRAME_SALT_AT, FRAME_SALT_AT + SALT_BYTES).equals(end.salt))
      throw new Error(`Frame ${index + 1} of the WAL is not the one that its index names`);
    yield [frame.readUInt32BE(), frame.subarray(FRAME_HEADER_BYTES)];
  }
}
