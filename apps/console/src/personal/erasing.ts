// Erases a player in every world. The order is written down first, and each world's part stays pending until it is done.
import { askWorlds, explainFailure, type FleetWorld } from "@sexton/fleet";
import { UserError } from "@sexton/protocol";
import { appendStaffAudit, includesWorld, writeTogether } from "@sexton/staff";
import {
  type ErasureOrder,
  eraseNotes,
  finishErasure,
  listErasureOrders,
  listPendingErasures,
  orderErasure,
  postponeErasure,
} from "@sexton/staff/personal";
import { v5 as uuidFromName } from "uuid";
import { followErasures } from "../server/erasures";
import { notFound, Refused } from "../server/errors";
import type { WorldContext } from "../server/guards";
import { inWorld, type Services } from "../server/services";
import { sendStaffCommand } from "../server/staff-command";

/** An unanswered command is sent again under an id made from this, so it may not change. */
const ID_NAMESPACE = "0b6f5c52-3c1e-4d8a-8f27-91a4d6e0c7b5";

interface Erasing {
  commandId: string;
  playerId: string;
  reason: string;
  ticket?: string;
}

async function standingIn({ reader }: Pick<FleetWorld, "reader">, playerId: string) {
  const [standing] = await reader.hops.standing({ playerIds: [playerId] });
  return { isKnown: Boolean(standing?.player ?? standing?.characters.length), online: standing?.player?.online };
}

/** In each of the member's worlds. Gives those in which it isn't done yet. */
export async function eraseEverywhere(context: WorldContext, erasing: Erasing): Promise<{ pending: string[] }> {
  const { staffDb, worlds } = context;
  const orders = () => listErasureOrders(staffDb, erasing.commandId);
  if (orders().length === 0) {
    await requireOffline(worlds, erasing.playerId);
    writeDown(context, erasing);
  }
  if (orders().some(({ playerId }) => playerId !== erasing.playerId))
    throw new UserError("This form has already erased another player. Reload the page.");
  // Those that are late go on in the background.
  await askWorlds(worlds, async (world) => {
    const order = orders().find(({ worldId, state }) => worldId === world.id && state === "pending");
    if (order) await carryOut(inWorld(context, world), order);
  });
  return { pending: orders().flatMap(({ worldId, state }) => (state === "pending" ? [worldId] : [])) };
}

async function requireOffline(worlds: FleetWorld[], playerId: string): Promise<void> {
  const { answers, missing } = await askWorlds(worlds, (world) => standingIn(world, playerId));
  if (missing.length === 0 && !answers.some(({ answer }) => answer.isKnown))
    notFound(`There is no player ${playerId}.`);
  const online = answers.find(({ answer }) => answer.online);
  if (!online) return;
  const message = `They are online in ${online.worldId}, and can be erased only once they have left.`;
  throw new Refused({ ok: false, code: "player_online", message });
}

function writeDown({ staffDb, worldId, worlds, member }: WorldContext, { commandId, ...erasing }: Erasing): void {
  const worldIds = worlds.map(({ id }) => id);
  writeTogether(staffDb, () => {
    if (listErasureOrders(staffDb, commandId).length > 0) return;
    orderErasure(staffDb, { ...erasing, intentId: commandId, orderedBy: member.name }, worldIds);
    const details = { worlds: worldIds };
    appendStaffAudit(staffDb, { action: "erasure.order", worldId, actor: member.name, ...erasing, details });
    eraseNotes(staffDb, erasing.playerId, (id) => includesWorld(member.worlds, id));
  });
}

/** Tries again each erasure that this world still owes. */
export async function erasePending(services: Services): Promise<void> {
  for (const order of listPendingErasures(services.staffDb, [services.worldId])) await carryOut(services, order);
}

async function carryOut(services: Services, order: ErasureOrder): Promise<void> {
  const { staffDb, worldId, worker } = services;
  const { intentId, refusals, playerId, orderedBy, reason, ticket } = order;
  try {
    // Asked first, since each refusal would be one more row in the world's audit log.
    const { isKnown, online } = await standingIn(services, playerId);
    if (!isKnown) return finishErasure(staffDb, order, "absent");
    if (online) return postponeErasure(staffDb, order, "They are online there.");
    await sendStaffCommand({ worker, member: { name: orderedBy } }, "staff.erasePlayer", {
      commandId: uuidFromName(`${intentId}/${worldId}/${refusals}`, ID_NAMESPACE),
      playerId,
      reason,
      ticket: ticket ?? undefined,
    });
    finishErasure(staffDb, order, "erased");
    await followErasures(services);
  } catch (error) {
    if (error instanceof Refused) {
      if (error.code === "not_found") return finishErasure(staffDb, order, "absent");
      return postponeErasure(staffDb, order, error.message, { refused: true });
    }
    const failure = explainFailure(worldId, error);
    if (!failure) throw error;
    postponeErasure(staffDb, order, failure.problem);
  }
}
