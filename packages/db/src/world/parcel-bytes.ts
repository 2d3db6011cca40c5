// Lists of items, as the bytes of a record. docs/storage.md gives the format.
import type { ItemStack } from "@sexton/protocol";
import type { Parcel } from "@sexton/sim";
import { addChecksum, ColumnReader, ColumnWriter, checkChecksum } from "@sexton/sqlite";
import type { Names } from "../names/names.ts";

type Units = ItemStack & { stacked?: boolean };

const PARCEL_FIELDS: ReadonlySet<string> = new Set(["itemId", "quantity", "stacked"]);

/** The fields of `record` that its format has no place for, as JSON. So a rare or a new field needs no new format. */
export function otherFields(record: object, placed: ReadonlySet<string>): string | undefined {
  for (const field in record) {
    if (placed.has(field)) continue;
    return JSON.stringify(Object.fromEntries(Object.entries(record).filter(([name]) => !placed.has(name))));
  }
  return undefined;
}

export class RecordWriter extends ColumnWriter {
  readonly #names: Names;

  constructor(names: Names) {
    super();
    this.#names = names;
  }

  name(name: string | undefined): void {
    this.uint(name === undefined ? 0 : this.#names.intern(name));
  }

  /** `placed` are the fields that the caller writes itself, and a parcel's own three. */
  parcel(parcel: Units, placed = PARCEL_FIELDS, name = parcel.itemId): void {
    const others = otherFields(parcel, placed);
    this.uint(4 * this.#names.intern(name) + (parcel.stacked ? 2 : 0) + (others === undefined ? 0 : 1));
    this.uint(parcel.quantity);
    if (others !== undefined) this.text(others);
  }

  parcels(parcels: readonly Units[], placed = PARCEL_FIELDS): void {
    this.uint(parcels.length);
    for (const parcel of parcels) this.parcel(parcel, placed);
  }

  parcelsBySlot(worn: Readonly<Record<string, Units>>): void {
    const entries = Object.entries(worn);
    this.uint(entries.length);
    for (const [slot, parcel] of entries) {
      this.name(slot);
      this.parcel(parcel);
    }
  }

  sealed(label: string): Buffer {
    return addChecksum(this.bytes(), label);
  }
}

export class RecordReader extends ColumnReader {
  readonly #names: Names;

  /** Throws a `DamagedBlock` unless `stored` was sealed with this label. */
  constructor(names: Names, stored: Buffer, label: string) {
    super(checkChecksum(stored, label));
    this.#names = names;
  }

  name(): string {
    return this.#names.nameOf(this.uint());
  }

  optionalName(): string | undefined {
    const id = this.uint();
    return id === 0 ? undefined : this.#names.nameOf(id);
  }

  list<Item>(readItem: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.uint(); left > 0; left--) items.push(readItem());
    return items;
  }

  /** What `make` makes of the next parcel, with its other fields. */
  parcelAs<Made extends object>(make: (name: string, quantity: number, stacked: boolean) => Made): Made {
    const head = this.uint();
    const made = make(this.#names.nameOf(Math.floor(head / 4)), this.uint(), (head & 2) > 0);
    return head & 1 ? Object.assign(made, JSON.parse(this.text())) : made;
  }

  parcel(): Parcel {
    return this.parcelAs((itemId, quantity, stacked) => ({ itemId, quantity, stacked }));
  }

  parcels(): Parcel[] {
    return this.list(() => this.parcel());
  }

  parcelsBySlot(): [slot: string, parcel: Parcel][] {
    return this.list(() => [this.name(), this.parcel()]);
  }
}
