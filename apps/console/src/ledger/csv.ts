import type { Answers } from "@sexton/reader";
import { appendStaffAudit } from "@sexton/staff";
import { createLoader } from "nuqs/server";
import { type CsvColumns, csvDownload, streamPages } from "../server/csv";
import type { WorldContext } from "../server/guards";
import { LEDGER_EXPORT } from "./filters";

type Entry = Answers["ledger"]["entries"]["rows"][number];

const sideColumns = (side: "from" | "to"): CsvColumns<Entry> => ({
  [`${side}_kind`]: (entry) => entry[side].kind,
  [`${side}_id`]: (entry) => entry[side].id,
  [`${side}_name`]: (entry) => (entry[side].kind === "player" || entry[side].crossing ? entry[side].name : null),
  [`${side}_container`]: (entry) => entry[side].container ?? null,
});

const COLUMNS: CsvColumns<Entry> = {
  transaction: (entry) => entry.transaction,
  entry: (entry) => entry.id,
  time: (entry) => new Date(entry.timeMs).toISOString(),
  tick: (entry) => entry.tick,
  reason: (entry) => entry.reason,
  item_id: ({ item }) => item.itemId,
  item_name: ({ item }) => item.name,
  quantity: ({ item }) => item.quantity,
  value: ({ item }) => item.quantity * item.value,
  ...sideColumns("from"),
  ...sideColumns("to"),
  tile: ({ from, to }) => from.tileKey ?? to.tileKey ?? null,
  death_id: (entry) => entry.deathId,
  instance_id: ({ item }) => item.instanceId ?? null,
  data: ({ item }) => JSON.stringify(item.data) ?? null,
};

// Strict, since a filter that was passed over would export far more than was asked for.
const readFilters = (request: Request) => createLoader(LEDGER_EXPORT)(request, { strict: true });

export async function exportLedger(
  { member, staffDb, reader, worldId }: WorldContext,
  request: Request,
): Promise<Response> {
  let given: ReturnType<typeof readFilters>;
  try {
    given = readFilters(request);
  } catch {
    return new Response("In this link, from, to and minValue must be whole numbers.", { status: 400 });
  }
  const typed = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  const first = await reader.ledger.entries(typed);
  // By id, since the audit log is never rewritten and a name may have to be erased.
  const filters = { ...typed, player: first.playerId };
  appendStaffAudit(staffDb, { action: "ledger.export", actor: member.name, worldId, details: { filters } });
  const readPage = async (cursor?: string) => (cursor ? reader.ledger.entries({ ...filters, cursor }) : first);
  return csvDownload("ledger", streamPages(COLUMNS, readPage));
}
