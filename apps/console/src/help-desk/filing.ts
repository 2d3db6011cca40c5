// How a tool files a request: as a member would, and once for each Idempotency-Key.
import { createHash } from "node:crypto";
import type { ItemStack } from "@sexton/protocol";
import { countAlike, totalItems } from "@sexton/sim";
import { type ItemRequest, listRequestsByStem } from "@sexton/staff/requests";
import { type Asking, askForCompensation, askForRestore, requireNoOpenRequest } from "../approvals/asking";
import { type Losses, lostItems, takenItems, without } from "../approvals/plan";
import { readRestoreOptions } from "../approvals/views";
import type { Services } from "../server/services";
import { ApiError, asApiError, quoted } from "./errors";
import { enterWorld, requireAnswers, type Tool } from "./guards";

interface Filing {
  worldId: string;
  idempotencyKey: string;
  reason: string;
  ticket: string;
  items?: ItemStack[];
}

export function fileRestore(tool: Tool, filing: Filing & { deathId: string; mintTaken: boolean }) {
  const { deathId, mintTaken } = filing;
  return fileOnce(tool, filing, ["restore", deathId, mintTaken], async (services, asking) => {
    const { death } = await readRestoreOptions(services, deathId);
    requireNoOpenRequest(services, deathId);
    await askForRestore(services, tool.actor, { ...asking, deathId, ...chooseItems(death, filing.items, mintTaken) });
  });
}

export function fileCompensation(tool: Tool, filing: Filing & { playerId: string; items: ItemStack[] }) {
  const { playerId, items } = filing;
  return fileOnce(tool, filing, ["compensation", playerId], (services, asking) =>
    askForCompensation(services, tool.actor, { ...asking, playerId, items }),
  );
}

/** What a member would tick in the dialog. A tool sees no preview, so it is told just what is amiss. */
function chooseItems(death: Losses, asked: ItemStack[] | undefined, mintTaken: boolean) {
  const taken = takenItems(death);
  const maxMinted = mintTaken ? taken : [];
  const restorable = totalItems([...lostItems(death), ...maxMinted]);
  const items = asked ? totalItems(asked) : restorable;
  const [beyond] = without(items, restorable);
  if (items.length > 0 && !beyond) return { items, maxMinted };
  const problem = beyond
    ? `This death can give back ${countAlike(restorable, beyond)} of ${quoted(beyond.instanceId ?? beyond.itemId)}, and ${countAlike(items, beyond)} were asked for.`
    : "Nothing of this death is still lost.";
  const hint = !mintTaken && taken.length > 0 ? " What other players took needs mintTaken." : "";
  throw new ApiError("not_restorable", problem + hint);
}

const digest = (value: unknown) => createHash("sha256").update(JSON.stringify(value)).digest("hex");

/**
 * The request's intent is all the record that there is of an Idempotency-Key, so the two are written, backed up and
 * imported together. It goes by the key's name, so that a repeat is still known after the key has been replaced. Stored
 * requests and the ids of their commands are made from it, so how it is made must never change.
 */
function intentOf({ key }: Tool, { idempotencyKey, worldId, reason, ticket, items }: Filing, subject: unknown[]) {
  const stacks = items?.map(({ itemId, quantity, instanceId }) => JSON.stringify([itemId, quantity, instanceId]));
  const stem = `key/${digest([key.name, idempotencyKey])}`;
  return { stem, intentId: `${stem}/${digest([subject, worldId, reason, ticket, stacks?.sort()])}` };
}

/** Gives the request as it now stands. Once it is written down, whatever else goes wrong is told by its state. */
async function fileOnce(
  tool: Tool,
  filing: Filing,
  subject: unknown[],
  ask: (services: Services, asking: Omit<Asking, "items">) => Promise<unknown>,
): Promise<ItemRequest> {
  const { worldId, reason, ticket } = filing;
  const { stem, intentId } = intentOf(tool, filing, subject);
  const findFiled = () => {
    const earlier = listRequestsByStem(tool.staffDb, stem);
    const same = earlier.find((request) => request.intentId === intentId);
    if (same || !earlier[0]) return same;
    const message = `This Idempotency-Key filed request ${earlier[0].id}, which asked for something else. Nothing was filed.`;
    throw new ApiError("idempotency_conflict", message);
  };

  const { services, missing } = await enterWorld(tool, worldId);
  try {
    if (!findFiled()) {
      requireAnswers(missing);
      await ask(services, { commandId: intentId, reason, ticket, refuseRival: findFiled });
    }
  } catch (error) {
    if (asApiError(error).code === "internal_error" || !findFiled()) throw error;
  }
  const filed = findFiled();
  if (!filed) throw new Error(`The request ${intentId} was neither filed nor refused`);
  return filed;
}
