import { createSerializer, parseAsInteger, parseAsString } from "nuqs/server";

/** The ledger's filters, as the page and the export both take them in their URLs. Times are Unix milliseconds. */
export const LEDGER_FILTERS = {
  /** An item's id, or part of its name. */
  item: parseAsString,
  /** A player's id or name. */
  player: parseAsString,
  reason: parseAsString,
  source: parseAsString,
  sink: parseAsString,
  /** Both ends are included. */
  from: parseAsInteger,
  to: parseAsInteger,
  minValue: parseAsInteger,
};

/** `cursor` leaves out what was written after the page was read. */
export const LEDGER_EXPORT = { ...LEDGER_FILTERS, cursor: parseAsString };

/** Where a trace starts: a transaction, or all that left a player between two times. */
export const TRACE_START = {
  /** The world that it starts in, if not the page's. */
  origin: parseAsString,
  transaction: parseAsInteger,
  player: parseAsString,
  from: parseAsInteger,
  to: parseAsInteger,
};

/** A hop, or else a parcel. */
export const CROSSING = {
  playerId: parseAsString.withDefault(""),
  home: parseAsString.withDefault(""),
  hop: parseAsInteger.withDefault(0),
  parcelId: parseAsString,
};

const withCrossing = createSerializer(CROSSING);
const withFilters = createSerializer(LEDGER_FILTERS);
const withExport = createSerializer(LEDGER_EXPORT);
const withStart = createSerializer(TRACE_START);

export const ledgerHref = (filters: Parameters<typeof withFilters>[1]) => withFilters("/ledger", filters);
export const exportHref = (filters: Parameters<typeof withExport>[1]) => withExport("/api/ledger.csv", filters);
export const crossingHref = (id: Parameters<typeof withCrossing>[1]) => withCrossing("/ledger/crossing", id);
export const traceHref = (start: Parameters<typeof withStart>[1]) => withStart("/trace", start);
