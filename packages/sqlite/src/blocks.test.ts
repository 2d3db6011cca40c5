import { expect, test } from "vitest";
import { columnWriters, packColumns, unpackColumns } from "./blocks.ts";
import { ColumnReader, ColumnWriter, DamagedBlock } from "./varints.ts";

const NAMES = ["whole", "signed", "real", "text"] as const;
const WHOLE = [0, 127, 128, 2 ** 31, 2 ** 32 + 129, Number.MAX_SAFE_INTEGER];
const SIGNED = [0, -1, 1, -(2 ** 31) - 1, 63, 64, -64, -65, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER];
const REAL = [-0, 0.1, -1e300, Number.MIN_VALUE];
const TEXT = ["", "\0", "\uFEFFé😀", "x".repeat(5000)];

function packed(label: string): Buffer {
  const columns = columnWriters(NAMES);
  for (const value of WHOLE) columns.whole.uint(value);
  for (const value of SIGNED) columns.signed.int(value);
  for (const value of REAL) columns.real.float64(value);
  for (const value of TEXT) columns.text.text(value);
  return packColumns(columns, label);
}

test("columns give back what they were given, and nothing after it", () => {
  const { whole, signed, real, text } = unpackColumns(packed("block 1"), NAMES, "block 1");
  expect(WHOLE.map(() => whole.uint())).toEqual(WHOLE);
  expect(SIGNED.map(() => signed.int())).toEqual(SIGNED);
  expect(REAL.map(() => real.float64())).toEqual(REAL);
  expect(TEXT.map(() => text.text())).toEqual(TEXT);
  expect(() => whole.uint()).toThrow(DamagedBlock);
  expect(() => new ColumnReader(Buffer.from([5, 65])).text()).toThrow(DamagedBlock);
});

test("a number that a varint would change is refused", () => {
  const column = new ColumnWriter();
  for (const value of [-1, 0.5, 2 ** 53, Number.NaN]) expect(() => column.uint(value)).toThrow(RangeError);
  for (const value of [0.5, 2 ** 53]) expect(() => column.int(value)).toThrow(RangeError);
});

test("any changed byte, a lost end and another label all fail the checksum", () => {
  const stored = packed("block 1");
  for (const [at, byte] of stored.entries()) {
    const changed = Buffer.from(stored).fill(byte ^ 1, at, at + 1);
    expect(() => unpackColumns(changed, NAMES, "block 1")).toThrow("block 1 fails its checksum");
    expect(() => unpackColumns(stored.subarray(0, at), NAMES, "block 1")).toThrow(DamagedBlock);
  }
  expect(() => unpackColumns(stored, NAMES, "block 2")).toThrow(DamagedBlock);
});
