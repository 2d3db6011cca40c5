type Cell = string | number | null;

/** Rows that begin with a key and end with amounts. Adding one whose key is known adds up their amounts. */
export class Sums<Row extends Cell[]> {
  readonly #rows = new Map<Cell | undefined, Row>();
  readonly #keyLength: number;

  constructor(keyLength: number, rows: Iterable<Row> = []) {
    this.#keyLength = keyLength;
    for (const row of rows) this.add(row);
  }

  /** It keeps `row`, and may change it. */
  add(row: Row): void {
    const key = this.#keyLength === 1 ? row[0] : JSON.stringify(row.slice(0, this.#keyLength));
    const known: Cell[] | undefined = this.#rows.get(key);
    if (!known) this.#rows.set(key, row);
    else for (let at = this.#keyLength; at < row.length; at++) known[at] = Number(known[at]) + Number(row[at]);
  }

  get rows(): Row[] {
    return [...this.#rows.values()];
  }
}
