interface Sized {
  width?: number;
  secondary?: boolean;
}

/** `compact` leaves out the secondary columns. In `flowing`, so does each row, whose cells follow their headers. */
export type TableLayout = "full" | "compact" | "flowing";

/** For a column without a width: room for a name of ordinary length on one line. */
const LEAST_SHARE_PX = 104;
const LEAST_FULL_PX = 896;
const LEAST_COMPACT_PX = 448;

const needOf = (columns: readonly Sized[]) => columns.reduce((sum, { width }) => sum + (width ?? LEAST_SHARE_PX), 0);

/** The fullest layout in which the fixed widths leave every other column its room. */
export function layoutFor(columns: readonly Sized[], widthPx: number): TableLayout {
  if (widthPx >= Math.max(LEAST_FULL_PX, needOf(columns))) return "full";
  const primary = columns.filter(({ secondary }) => !secondary);
  return widthPx >= Math.max(LEAST_COMPACT_PX, needOf(primary)) ? "compact" : "flowing";
}
