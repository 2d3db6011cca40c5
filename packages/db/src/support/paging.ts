import { type Page, toPage } from "@sexton/protocol";

export interface PageRequest {
  /** The `nextCursor` of the page before, as a number. */
  cursor?: number;
  limit: number;
}

/** As `toPage`, and then makes a row of each record that is on the page. */
export function toPageOf<Found, Row>(
  found: Found[],
  limit: number,
  cursorOf: (last: Found) => number,
  toRow: (found: Found) => Row,
): Page<Row> {
  const { rows, nextCursor } = toPage(found, limit, cursorOf);
  return { rows: rows.map(toRow), nextCursor };
}
