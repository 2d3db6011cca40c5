// How a member asks for a restore or a compensation.
import { UserError, writeTogether } from "@sexton/db";
import { FieldError } from "@sexton/db/staff";
import {
  addRequest,
  findOpenRequest,
  findRequestByIntent,
  type ItemRequest,
  type NewRequest,
} from "@sexton/db/staff/desk";
import type { ItemStack } from "@sexton/sim";
import { Refused } from "../server/errors";
import { nameItems } from "../server/world";
import { readAllowance } from "./allowance";
import {
  auditRequest,
  type Desk,
  requireDeath,
  requirePlayer,
  requireRequest,
  requireWorker,
  restorable,
} from "./desk";
import { EMPTY_PLAN, groundsFor, itemsOf, planFor, sameItems, valueOfPlan } from "./plan";
import { markSending, send } from "./sending";

interface Asking {
  /** The same for every try of one form. */
  commandId: string;
  items: ItemStack[];
  reason: string;
  ticket?: string;
}
type RestoreAsking = Asking & { deathId: string; maxMinted: ItemStack[] };
type Draft = Pick<NewRequest, "playerId" | "playerName" | "deathId" | "asked" | "grounds">;

/** Delivers at once if it may, and otherwise leaves the restore waiting for approval. */
export async function askForRestore(desk: Desk, actor: string, asking: RestoreAsking): Promise<ItemRequest> {
  const draft = () => draftRestore(desk, asking);
  if (!findRequestByIntent(desk.staffDb, asking.commandId) && draft().grounds.length === 0) await requireWorker(desk);
  const filed = file(desk, actor, asking, draft);
  await send(desk, [filed]);
  const request = requireRequest(desk, filed.id);
  if (request.refusalCode === null) return request;
  throw new Refused({ ok: false, code: request.refusalCode, message: `${request.closingNote}. Nothing was restored.` });
}

function draftRestore(desk: Desk, { deathId, items, maxMinted }: RestoreAsking): Draft {
  const death = requireDeath(desk, deathId);
  const open = findOpenRequest(desk.staffDb, deathId);
  if (open) throw new UserError(`${open.requestedBy}'s request ${open.id} for this death is still open.`);
  const asked = planFor(restorable(desk.worldFile.open().catalog, death), items, maxMinted);
  if ("ok" in asked) {
    throw new Refused({
      ...asked,
      message: "These items can no longer be restored as previewed, so nothing was sent.",
    });
  }
  const { playerId, name: playerName } = requirePlayer(desk, death.playerId);
  return { playerId, playerName, deathId, asked, grounds: groundsFor(asked, readAllowance(desk, playerId)) };
}

export function askForCompensation(desk: Desk, actor: string, asking: Asking & { playerId: string }): ItemRequest {
  return file(desk, actor, asking, () => {
    const { playerId, name: playerName } = requirePlayer(desk, asking.playerId);
    const { catalog } = desk.worldFile.open();
    const unknown = asking.items.find(({ itemId }) => !catalog.items.has(itemId));
    if (unknown) throw new FieldError("items", `There is no item ${unknown.itemId}.`);
    const asked = { ...EMPTY_PLAN, minted: nameItems(catalog, asking.items) };
    return { playerId, playerName, asked, grounds: ["compensation"] };
  });
}

/** Judges a request and writes it down in one transaction, once for each form. */
function file(
  desk: Desk,
  actor: string,
  asking: Asking & { playerId?: string; deathId?: string },
  draft: () => Draft,
): ItemRequest {
  const { commandId: intentId, reason, ticket } = asking;
  return writeTogether(desk.staffDb, () => {
    const earlier = findRequestByIntent(desk.staffDb, intentId);
    if (earlier) {
      const sameTarget = (earlier.deathId ?? earlier.playerId) === (asking.deathId ?? asking.playerId);
      if (sameTarget && sameItems(itemsOf(earlier.asked), asking.items)) return earlier;
      throw new UserError(
        `Your earlier attempt did arrive, as request ${earlier.id}, so this changed one was not run.`,
      );
    }
    const drafted = draft();
    const request = addRequest(desk.staffDb, {
      ...drafted,
      intentId,
      state: "waiting",
      value: valueOfPlan(drafted.asked),
      reason,
      ticket,
      requestedBy: actor,
      requestedAtMs: Date.now(),
    });
    if (request.grounds.length === 0) return markSending(desk, request, request.asked);
    auditRequest(desk, request, { action: "approval.request", actor, reason });
    return request;
  });
}
