// Columns of numbers and text, as bytes. docs/storage.md gives the format.

/** Stored bytes that fail their checksum, or don't say what their format requires. */
export class DamagedBlock extends Error {
  override name = "DamagedBlock";
}

const LONGEST_VARINT_BYTES = 8;

export class ColumnWriter {
  #buffer = Buffer.allocUnsafe(256);
  #length = 0;

  /** Seven bits a byte, lowest first, up to `Number.MAX_SAFE_INTEGER`. */
  uint(value: number): void {
    if (!Number.isSafeInteger(value) || value < 0) throw new RangeError(`A varint can't hold ${value}`);
    this.#reserve(LONGEST_VARINT_BYTES);
    let rest = value;
    // Division, because a shift would cut the number to 32 bits.
    for (; rest >= 0x80; rest = Math.floor(rest / 0x80)) this.#buffer[this.#length++] = (rest & 0x7f) | 0x80;
    this.#buffer[this.#length++] = rest;
  }

  /** Zigzag: 0, -1, 1 and -2 are stored as 0, 1, 2 and 3. */
  int(value: number): void {
    if (!Number.isSafeInteger(value)) throw new RangeError(`A varint can't hold ${value}`);
    // The first byte is made apart, because twice a large number is no longer exact.
    const size = value < 0 ? -value - 1 : value;
    this.#reserve(1);
    this.#buffer[this.#length++] = (size < 0x40 ? 0 : 0x80) | ((size & 0x3f) << 1) | (value < 0 ? 1 : 0);
    if (size >= 0x40) this.uint(Math.floor(size / 0x40));
  }

  float64(value: number): void {
    this.#reserve(8);
    this.#length = this.#buffer.writeDoubleLE(value, this.#length);
  }

  /** Its length in bytes, then UTF-8. */
  text(value: string): void {
    const length = Buffer.byteLength(value);
    this.uint(length);
    this.#reserve(length);
    this.#length += this.#buffer.write(value, this.#length);
  }

  /** What was written so far. Not a copy. */
  bytes(): Buffer {
    return this.#buffer.subarray(0, this.#length);
  }

  #reserve(bytes: number): void {
    if (this.#length + bytes <= this.#buffer.length) return;
    const larger = Buffer.allocUnsafe(4 * this.#length + bytes);
    this.#buffer.copy(larger, 0, 0, this.#length);
    this.#buffer = larger;
  }
}

export class ColumnReader {
  readonly #buffer: Buffer;
  #offset = 0;

  constructor(bytes: Buffer) {
    this.#buffer = bytes;
  }

  get done(): boolean {
    return this.#offset >= this.#buffer.length;
  }

  uint(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 0x80) {
      const byte = this.#buffer[this.#offset++];
      if (byte === undefined) throw endsEarly();
      if (byte < 0x80) return value + byte * scale;
      value += (byte & 0x7f) * scale;
    }
  }

  int(): number {
    const first = this.#buffer[this.#offset++];
    if (first === undefined) throw endsEarly();
    const size = ((first & 0x7f) >> 1) + (first < 0x80 ? 0 : this.uint() * 0x40);
    return first & 1 ? -size - 1 : size;
  }

  float64(): number {
    return this.#buffer.readDoubleLE(this.#advance(8));
  }

  text(): string {
    const start = this.#advance(this.uint());
    return this.#buffer.toString("utf8", start, this.#offset);
  }

  /** The next `length` bytes. Not a copy. */
  bytes(length: number): Buffer {
    return this.#buffer.subarray(this.#advance(length), this.#offset);
  }

  /** Returns where those bytes start. */
  #advance(bytes: number): number {
    const start = this.#offset;
    this.#offset += bytes;
    if (this.#offset > this.#buffer.length) throw endsEarly();
    return start;
  }
}

const endsEarly = () => new DamagedBlock("a column ends too early");
