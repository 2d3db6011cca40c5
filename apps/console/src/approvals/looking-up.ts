// What is looked up in every world: a player's earlier payments, and a ticket.
import { searchStaffAudit } from "@sexton/staff";
import { listTicketRequests } from "@sexton/staff/requests";
import { askScope, type Scope } from "../server/across-worlds";

const TICKET_HITS = 5;
/** The search box waits for this. */
const TICKET_TIMEOUT_MS = 1000;

const newestFirst = (a: { timeMs: number }, b: { timeMs: number }) => b.timeMs - a.timeMs;

/** Newest first. */
export async function readEarlierPayments(scope: Scope, playerId: string) {
  const { answers, missing } = await askScope(scope, ({ reader }) => reader.restores.paidTo({ playerId }));
  const payments = answers.flatMap(({ worldId, answer }) => answer.payments.map((paid) => ({ ...paid, worldId })));
  return { payments: payments.sort(newestFirst), complete: answers.every(({ answer }) => answer.complete), missing };
}

/** A ticket's newest requests and audit rows. People write its number with or without a `#`. */
export async function findTicket(scope: Scope, text: string) {
  const { staffDb, recordsOf } = scope;
  const bare = text.trim().replace(/^#/, "");
  const spellings = bare === "" ? [] : [bare, `#${bare}`];
  const limit = TICKET_HITS + 1;
  const { answers, missing } = await askScope(
    scope,
    ({ reader }) => Promise.all(spellings.map((ticket) => reader.audit.search({ ticket, limit }))),
    { timeoutMs: TICKET_TIMEOUT_MS },
  );
  const requests = spellings.flatMap((ticket) => listTicketRequests(staffDb, recordsOf, ticket, limit));
  const rows = [
    ...answers.flatMap(({ worldId, answer }) => answer.flat().map((row) => ({ ...row, worldId }))),
    ...spellings.flatMap((ticket) => searchStaffAudit(staffDb, { ticket, limit }, recordsOf)),
  ];
  return {
    requests: requests.sort((a, b) => b.id - a.id).slice(0, TICKET_HITS),
    auditRows: rows
      .sort(newestFirst)
      .slice(0, TICKET_HITS)
      .map(({ worldId, action, actor, timeMs, success }) => ({ worldId, action, actor, timeMs, success })),
    moreRequests: requests.length > TICKET_HITS,
    moreAuditRows: rows.length > TICKET_HITS,
    missing,
  };
}
