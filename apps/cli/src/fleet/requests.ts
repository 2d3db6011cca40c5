// What staff delivered is in the console's file, which no world's restore takes back.
import { askWorlds, type FleetWorld, type MissingWorld } from "@sexton/fleet";
import { createStaffDb } from "@sexton/staff";
import { findForgottenRequests, type ItemRequest } from "@sexton/staff/requests";

export type ForgottenRequest = Pick<ItemRequest, "id" | "worldId" | "playerId" | "deathId" | "ticket" | "closedAtMs">;

export async function readForgottenRequests(
  dataDir: string,
  worlds: readonly FleetWorld[],
): Promise<{ requests: ForgottenRequest[]; missing: MissingWorld[] }> {
  const staffDb = createStaffDb(dataDir);
  try {
    const { answers, missing } = await askWorlds(worlds, (world) => findForgottenRequests(staffDb, world), {
      timeoutMs: Infinity,
    });
    const requests = answers
      .flatMap(({ answer }) => answer)
      .map(({ id, worldId, playerId, deathId, ticket, closedAtMs }) => ({
        id,
        worldId,
        playerId,
        deathId,
        ticket,
        closedAtMs,
      }));
    return { requests, missing };
  } finally {
    staffDb.$client.close();
  }
}
