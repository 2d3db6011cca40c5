// Rows to a block's bytes, and back. docs/storage.md gives the format.
import {
  type ColumnReader,
  type ColumnWriter,
  columnWriters,
  DamagedBlock,
  packColumns,
  unpackColumns,
} from "@sexton/sqlite";
import { FLAGS, parseShape, type Row, type Shape } from "./rows.ts";

const COLUMNS = [
  "shapes",
  "shape",
  "id",
  "tick",
  "time",
  "item",
  "quantity",
  "transaction",
  "player",
  "death",
  "gravestone",
  "ground",
  "x",
  "z",
  "slot",
  "instance",
  "data",
  "rare",
] as const;

/** Writes each value as its difference from the one before. */
class DeltaWriter {
  readonly #column: ColumnWriter;
  #last = 0;

  constructor(column: ColumnWriter) {
    this.#column = column;
  }

  write(value: number): void {
    this.#column.int(value - this.#last);
    this.#last = value;
  }
}

class DeltaReader {
  readonly #column: ColumnReader;
  #last = 0;

  constructor(column: ColumnReader) {
    this.#column = column;
  }

  read(): number {
    this.#last += this.#column.int();
    return this.#last;
  }
}

function deltasOf<Column, Delta>(columns: Record<(typeof COLUMNS)[number], Column>, Delta: new (of: Column) => Delta) {
  return {
    id: new Delta(columns.id),
    tick: new Delta(columns.tick),
    time: new Delta(columns.time),
    player: new Delta(columns.player),
    death: new Delta(columns.death),
    gravestone: new Delta(columns.gravestone),
    ground: new Delta(columns.ground),
    x: new Delta(columns.x),
    z: new Delta(columns.z),
  };
}

export function packRows(rows: readonly Row[], label: string): Buffer {
  const columns = columnWriters(COLUMNS);
  const deltas = deltasOf(columns, DeltaWriter);
  const shapes = new Map<string, number>();
  for (const row of rows) {
    const { json, flags, from, to } = row.shape;
    let shape = shapes.get(json);
    if (shape === undefined) {
      shape = shapes.size;
      shapes.set(json, shape);
      columns.shapes.text(json);
    }
    columns.shape.uint(shape);
    deltas.id.write(row.id);
    deltas.tick.write(row.tick);
    deltas.time.write(row.timeMs);
    columns.item.uint(row.item);
    columns.quantity.uint(row.quantity);
    if (from) deltas[from].write(row.from);
    if (to) deltas[to].write(row.to);
    if (flags & FLAGS.transaction) columns.transaction.uint(row.id - row.transaction);
    if (flags & FLAGS.death) deltas.death.write(row.death);
    if (flags & FLAGS.tile) {
      deltas.x.write(row.x);
      deltas.z.write(row.z);
    }
    if (flags & FLAGS.fromSlot) columns.slot.uint(row.fromSlot);
    if (flags & FLAGS.toSlot) columns.slot.uint(row.toSlot);
    if (flags & FLAGS.instanceId) columns.instance.text(row.instanceId);
    if (flags & FLAGS.data) columns.data.text(row.data);
    if (flags & FLAGS.rare) columns.rare.text(JSON.stringify(row.rare));
  }
  return packColumns(columns, label);
}

/** A search wants few of a block's rows, so a row that isn't `wanted` is read over by the next, and makes no garbage. */
export function unpackRows(packed: Buffer, label: string, wanted?: (row: Row) => boolean): Row[] {
  const columns = unpackColumns(packed, COLUMNS, label);
  const deltas = deltasOf(columns, DeltaReader);
  const shapes: Shape[] = [];
  while (!columns.shapes.done) shapes.push(parseShape(columns.shapes.text()));
  const rows: Row[] = [];
  let spare: Row | undefined;
  while (!columns.shape.done) {
    const shape = shapes[columns.shape.uint()];
    if (!shape) throw new DamagedBlock(`${label} lacks a shape that it uses`);
    const { flags, from, to } = shape;
    const row = spare ?? blankRow(shape);
    row.shape = shape;
    // Fields that share a column are read in the order in which they were written.
    row.id = deltas.id.read();
    row.tick = deltas.tick.read();
    row.timeMs = deltas.time.read();
    row.item = columns.item.uint();
    row.quantity = columns.quantity.uint();
    row.from = from ? deltas[from].read() : 0;
    row.to = to ? deltas[to].read() : 0;
    row.transaction = flags & FLAGS.transaction ? row.id - columns.transaction.uint() : 0;
    row.death = flags & FLAGS.death ? deltas.death.read() : 0;
    row.x = flags & FLAGS.tile ? deltas.x.read() : 0;
    row.z = flags & FLAGS.tile ? deltas.z.read() : 0;
    row.fromSlot = flags & FLAGS.fromSlot ? columns.slot.uint() : 0;
    row.toSlot = flags & FLAGS.toSlot ? columns.slot.uint() : 0;
    row.instanceId = flags & FLAGS.instanceId ? columns.instance.text() : "";
    row.data = flags & FLAGS.data ? columns.data.text() : "";
    row.rare = flags & FLAGS.rare ? JSON.parse(columns.rare.text()) : undefined;
    spare = wanted && !wanted(row) ? row : undefined;
    if (!spare) rows.push(row);
  }
  return rows;
}

function blankRow(shape: Shape): Row {
  return {
    id: 0,
    tick: 0,
    timeMs: 0,
    shape,
    item: 0,
    quantity: 0,
    from: 0,
    to: 0,
    transaction: 0,
    death: 0,
    x: 0,
    z: 0,
    fromSlot: 0,
    toSlot: 0,
    instanceId: "",
    data: "",
    rare: undefined,
  };
}
