import { parseAsBoolean, parseAsInteger, parseAsString, parseAsStringLiteral } from "nuqs/server";

/** As an actor: any person, which leaves out what the world did by itself. */
export const ANY_STAFF = "*";

/** The log's filters, as the page and the export both take them in their URLs. Times are Unix milliseconds. */
export const AUDIT_FILTERS = {
  action: parseAsString,
  player: parseAsString,
  actor: parseAsString,
  outcome: parseAsStringLiteral(["succeeded", "failed"]),
  from: parseAsInteger,
  to: parseAsInteger,
  approvedBy: parseAsString,
  givenTo: parseAsString,
  once: parseAsBoolean,
};

export const EXPORT_FILTERS = { ...AUDIT_FILTERS, asOf: parseAsString };
