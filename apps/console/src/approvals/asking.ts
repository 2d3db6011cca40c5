// How a member, or a tool with a key, asks for a restore, a compensation, a confiscation or a reclaim.

import type { ItemStack } from "@sexton/protocol";
import { UserError } from "@sexton/protocol";
import { groupBy, isAlike, priced } from "@sexton/sim";
import { FieldError, writeTogether } from "@sexton/staff";
import {
  addRequest,
  findOpenRequest,
  findRequestByIntent,
  type ItemRequest,
  type NewRequest,
} from "@sexton/staff/requests";
import { Refused } from "../server/errors";
import type { Services } from "../server/services";
import { allowanceOf } from "./payments";
import {
  approvalReasons,
  EMPTY_PLAN,
  itemsOf,
  planFor,
  sameItems,
  sameTakings,
  type Takings,
  takingsWithin,
  valueOfPlan,
  withTakers,
} from "./plan";
import {
  auditRequest,
  type Facts,
  readFacts,
  requireDeath,
  requirePlayer,
  requireRequest,
  requireWorker,
} from "./requests";
import { markSending, send, settleIfPaid } from "./sending";
import { obstacleTo } from "./taking-back";

export interface Asking {
  /** The same for every try of one form. */
  commandId: string;
  items: ItemStack[];
  reason: string;
  ticket?: string;
  /** The part of `items` that is to come from other players. */
  takings?: Takings;
  /** Runs first in the transaction that writes the request down, and throws if another has taken its place. */
  refuseRival?: () => void;
}
type RestoreAsking = Asking & { deathId: string; maxMinted: ItemStack[] };
type Draft = Pick<NewRequest, "playerId" | "playerName" | "deathId" | "asked" | "grounds">;

/** Delivers at once if it may, and otherwise leaves the restore waiting for approval. */
export async function askForRestore(services: Services, actor: string, asking: RestoreAsking): Promise<ItemRequest> {
  const { deathId } = asking;
  const subject = { deathId, playerId: await services.reader.restores.ownerOfDeath({ deathId }) };
  let facts = await readFacts(services, subject);
  const draft = () => draftRestore(services, asking, facts);
  if (!findRequestByIntent(services.staffDb, asking.commandId) && draft().grounds.length === 0) {
    await requireWorker(services);
    facts = await readFacts(services, subject);
  }
  const written = writeDown(services, actor, asking, facts, draft);
  await send(services, [written]);
  const request = requireRequest(services, written.id);
  if (request.refusalCode === null) return request;
  throw new Refused({ ok: false, code: request.refusalCode, message: `${request.closingNote}. Nothing was restored.` });
}

function draftRestore(services: Services, asking: RestoreAsking, facts: Facts): Draft {
  const { deathId, items, maxMinted, takings = [] } = asking;
  const death = requireDeath(facts, deathId);
  requireNoOpenRequest(services, deathId);
  const asked = planFor(death, items, maxMinted, takingsWithin(death.returnable, takings));
  if ("ok" in asked) {
    throw new Refused({
      ...asked,
      message: "These items can no longer be restored as previewed, so nothing was sent.",
    });
  }
  const { payments } = facts;
  const grounds = approvalReasons(asked, allowanceOf(services, payments, facts.requests()), death);
  return { playerId: payments.playerId, playerName: requirePlayer(facts).name, deathId, asked, grounds };
}

export class RequestOpen extends UserError {}

export function requireNoOpenRequest({ staffDb, worldId }: Services, deathId: string): void {
  const open = findOpenRequest(staffDb, worldId, deathId);
  if (open) throw new RequestOpen(`${open.requestedBy}'s request ${open.id} for this death is still open.`);
}

export async function askForCompensation(
  services: Services,
  actor: string,
  asking: Asking & { playerId: string },
): Promise<ItemRequest> {
  const { playerId, items } = asking;
  const definitions = await services.reader.catalog.items({ itemIds: items.map(({ itemId }) => itemId) });
  const known = definitions.map(({ id, name, value }) => ({ itemId: id, name, value }));
  const facts = await readFacts(services, { playerId, deathId: null });
  return writeDown(services, actor, asking, facts, () => {
    const playerName = requirePlayer(facts).name;
    const unknown = items.find(({ itemId }) => !known.some((item) => item.itemId === itemId));
    if (unknown) throw new FieldError("items", `There is no item ${unknown.itemId}.`);
    return { playerId, playerName, asked: { ...EMPTY_PLAN, minted: priced(items, known) }, grounds: ["compensation"] };
  });
}

/** The items go to `toPlayerId`, or are destroyed. */
export async function askForConfiscation(
  services: Services,
  actor: string,
  { toPlayerId, ...form }: Omit<Asking, "items"> & { takings: Takings; toPlayerId?: string },
): Promise<ItemRequest> {
  const takers = await Promise.all(
    [...groupBy(form.takings, ({ playerId }) => playerId)].map(async ([playerId, parts]) => {
      const held = await services.reader.restores.holdings({ playerId });
      const items = priced(
        parts.flatMap(({ items }) => items),
        held,
      );
      return {
        playerId,
        items: items.map((item) => ({ ...item, data: held.find((unit) => isAlike(unit, item))?.data })),
      };
    }),
  );
  const playerId = toPlayerId ?? takers[0]?.playerId ?? "";
  const asked = withTakers({ ...EMPTY_PLAN, ...(toPlayerId === undefined && { destroys: true }) }, takers);
  const facts = await readFacts(services, { playerId, deathId: null, asked });
  return writeDown(services, actor, { ...form, playerId, items: asked.moved }, facts, () => {
    const { name: playerName, test } = requirePlayer(facts);
    for (const holder of facts.holders) {
      if (holder.playerId === toPlayerId) throw new UserError(`${holder.name} can't both lose the items and get them.`);
      if (toPlayerId !== undefined && holder.test !== test)
        throw new UserError("Items can't pass between a test player and a real one.");
      if (holder.refusal)
        throw new Refused({ ...holder.refusal, message: `${holder.name}: ${holder.refusal.message}.` });
    }
    return { playerId, playerName, asked, grounds: ["confiscation"] };
  });
}

/** Undoes one restore, or part of it. Those of format 1 have no `restoreId`. */
export async function askForReclaim(
  services: Services,
  actor: string,
  { restoreId, ...form }: Asking & { deathId: string; restoreId: string | null },
): Promise<ItemRequest> {
  const { deathId, items } = form;
  const playerId = await services.reader.restores.ownerOfDeath({ deathId });
  const takings = [{ playerId, items }];
  const facts = await readFacts(services, { playerId, deathId, asked: { takers: takings } });
  return writeDown(services, actor, { ...form, takings }, facts, () => {
    const { carried, restores } = requireDeath(facts, deathId);
    requireNoOpenRequest(services, deathId);
    const restored = restores.flatMap((restore) => restore.items);
    const withData = items.map((item) => ({ ...item, data: restored.find((unit) => isAlike(unit, item))?.data }));
    const taking = { playerId, items: priced(withData, carried) };
    const asked = withTakers({ ...EMPTY_PLAN, destroys: true, restoreId: restoreId ?? undefined }, [taking]);
    const refusal = obstacleTo({ deathId, asked }, facts, taking);
    if (refusal) throw new Refused({ ...refusal, message: `${refusal.message}.` });
    return { playerId, playerName: requirePlayer(facts).name, deathId, asked, grounds: ["reclaim"] };
  });
}

/** Judges a request and writes it down in one transaction, once for each form. */
function writeDown(
  services: Services,
  actor: string,
  asking: Asking & { playerId?: string; deathId?: string },
  facts: Facts,
  draft: () => Draft,
): ItemRequest {
  const { commandId: intentId, reason, ticket } = asking;
  return writeTogether(services.staffDb, () => {
    asking.refuseRival?.();
    const earlier = findRequestByIntent(services.staffDb, intentId);
    if (earlier) {
      const sameTarget =
        earlier.worldId === services.worldId &&
        (earlier.deathId ?? earlier.playerId) === (asking.deathId ?? asking.playerId);
      const sameTakers = sameTakings(earlier.asked.takers ?? [], asking.takings ?? []);
      if (sameTarget && sameTakers && sameItems(itemsOf(earlier.asked), asking.items)) return earlier;
      throw new UserError(
        `Your earlier attempt did arrive, as request ${earlier.id}, so this changed one was not run.`,
      );
    }
    const drafted = draft();
    const request = addRequest(services.staffDb, {
      ...drafted,
      intentId,
      worldId: services.worldId,
      state: "waiting",
      value: valueOfPlan(drafted.asked),
      reason,
      ticket,
      requestedBy: actor,
      requestedAtMs: Date.now(),
    });
    // The form may have been sent before, to a staff file that a backup has since replaced.
    const paid = settleIfPaid(services, request, facts);
    if (paid) return paid;
    if (request.grounds.length === 0) return markSending(services, request, facts, request.asked);
    auditRequest(services, request, { action: "approval.request", actor, reason });
    return request;
  });
}
