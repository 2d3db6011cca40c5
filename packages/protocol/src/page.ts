export const PAGE_ROWS = 50;

export interface Page<Row> {
  rows: Row[];
  /** Null on the last page. */
  nextCursor: string | null;
}

/** Makes a page of rows that were read with a limit of one more than `size`. */
export function toPage<Row>(rows: Row[], size: number, cursorOf: (last: Row) => string | number): Page<Row> {
  const last = rows.length > size ? rows[size - 1] : undefined;
  return { rows: rows.slice(0, size), nextCursor: last === undefined ? null : String(cursorOf(last)) };
}
