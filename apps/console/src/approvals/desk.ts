import { SextonError } from "@sexton/client";
import { readDeath, readPlayer } from "@sexton/db";
import { appendStaffAudit, type StaffAuditEntry } from "@sexton/db/staff";
import { type ItemRequest, readRequest } from "@sexton/db/staff/desk";
import type { CatalogIndex } from "@sexton/sim";
import { notFound } from "../server/errors";
import type { Services } from "../server/services";
import type { Losses } from "./plan";

/** What restores and approvals need of the console, in a request or outside one. */
export type Desk = Pick<Services, "staffDb" | "worldFile" | "worker" | "settings">;

const PROBE_TIMEOUT_MS = 5000;

/** Called before anything is written down to be sent, so that nothing is left to go out later as a surprise. */
export async function requireWorker({ worker }: Desk): Promise<void> {
  try {
    await worker.audit({ limit: 1, timeoutMs: PROBE_TIMEOUT_MS });
  } catch (error) {
    if (!(error instanceof SextonError)) throw error;
    // Whatever became of this question, the action itself has not run.
    throw new SextonError(error.code, error.message, { status: error.status, cause: error });
  }
}

export const requireDeath = ({ worldFile }: Desk, deathId: string) =>
  readDeath(worldFile.open().db, deathId) ?? notFound(`There is no death ${deathId}.`);

export const requirePlayer = ({ worldFile }: Desk, playerId: string) =>
  readPlayer(worldFile.open().db, playerId) ?? notFound(`There is no player ${playerId}.`);

export const requireRequest = ({ staffDb }: Desk, id: number) =>
  readRequest(staffDb, id) ?? notFound(`There is no request ${id}.`);

/** Without the items that have left the manifests, which the worker refuses to restore by name. */
export function restorable({ items }: CatalogIndex, { carried, fates }: Losses): Losses {
  return { carried, fates: fates.filter(({ itemId }) => items.has(itemId)) };
}

export function auditRequest(
  { staffDb }: Desk,
  { id, incidentId, playerId, deathId, ticket, asked, grounds }: ItemRequest,
  entry: Pick<StaffAuditEntry, "action" | "actor" | "reason" | "failureReason">,
): void {
  appendStaffAudit(staffDb, {
    ...entry,
    playerId,
    deathId: deathId ?? undefined,
    ticket: ticket ?? undefined,
    details: { requestId: id, ...(incidentId !== null && { incidentId }), grounds, asked },
  });
}
