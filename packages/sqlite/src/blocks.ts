// Checksummed, compressed columns. docs/storage.md gives the format.

import { constants, crc32, deflateRawSync, inflateRawSync } from "node:zlib";
import { ColumnReader, ColumnWriter, DamagedBlock } from "./varints.ts";

const CHECKSUM_BYTES = 4;

/**
 * Puts a CRC-32 before `bytes`. It also covers `label`, which isn't stored: give the row's other columns, so that a
 * change to one of them, or bytes that land in another row, are noticed too.
 */
export function addChecksum(bytes: Uint8Array, label: string): Buffer {
  const stored = Buffer.allocUnsafe(CHECKSUM_BYTES + bytes.length);
  stored.writeUInt32LE(crc32(bytes, crc32(label)));
  stored.set(bytes, CHECKSUM_BYTES);
  return stored;
}

/** The bytes that `addChecksum` was given with this label. */
export function checkChecksum(stored: Buffer, label: string): Buffer {
  // SQLite keeps whatever type it is given, so a damaged column may hold anything.
  if (Buffer.isBuffer(stored) && stored.length >= CHECKSUM_BYTES) {
    const bytes = stored.subarray(CHECKSUM_BYTES);
    if (stored.readUInt32LE() === crc32(bytes, crc32(label))) return bytes;
  }
  throw new DamagedBlock(`${label} fails its checksum`);
}

/** A writer for each of `names`. */
export function columnWriters<Name extends string>(names: readonly Name[]): Record<Name, ColumnWriter> {
  return Object.fromEntries(names.map((name) => [name, new ColumnWriter()])) as Record<Name, ColumnWriter>;
}

/** The lengths of the columns and then their bytes, in the order of their names, deflated and checksummed. */
export function packColumns(columns: Record<string, ColumnWriter>, label: string): Buffer {
  const parts = Object.values(columns).map((column) => column.bytes());
  const lengths = new ColumnWriter();
  for (const part of parts) lengths.uint(part.length);
  const plain = Buffer.concat([lengths.bytes(), ...parts]);
  return addChecksum(deflateRawSync(plain, { level: constants.Z_BEST_SPEED }), label);
}

export function unpackColumns<Name extends string>(
  stored: Buffer,
  names: readonly Name[],
  label: string,
): Record<Name, ColumnReader> {
  const plain = new ColumnReader(inflateRawSync(checkChecksum(stored, label)));
  const lengths = names.map((name) => ({ name, length: plain.uint() }));
  const columns = lengths.map(({ name, length }) => [name, new ColumnReader(plain.bytes(length))]);
  return Object.fromEntries(columns);
}
