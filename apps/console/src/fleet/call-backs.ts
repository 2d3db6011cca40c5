// An admin's call-back is written down first, and so outlasts a destination that is down and a console that stops.
import { type CallBackOutcome, callBack } from "@sexton/fleet";
import { appendStaffAudit, writeTogether } from "@sexton/staff";
import { addCallBack, type CallBack, listCallBacks, removeCallBack } from "@sexton/staff/requests";
import type { FleetServices } from "../server/services";

type Services = Pick<FleetServices, "staffDb" | "worlds">;

function audit({ staffDb }: Services, asked: CallBack, failureReason?: string, message?: string): void {
  const { worldId, playerId, actor, reason, home, hop, toWorld } = asked;
  const details = { home, hop, toWorld, message };
  appendStaffAudit(staffDb, { action: "hop.callBack", worldId, playerId, actor, reason, failureReason, details });
}

async function attempt(services: Services, asked: CallBack, confirmNoSuchWorld = false): Promise<CallBackOutcome> {
  const { worldId: fromWorld, playerId, home, hop, actor, reason } = asked;
  const result = await callBack(
    services.worlds,
    { playerId, home, hop, fromWorld, confirmNoSuchWorld },
    { actor, reason },
  );
  // The word that a world doesn't exist is not kept, since that world might be listed by the next attempt.
  if (result.outcome === "waiting" && !confirmNoSuchWorld) return result;
  writeTogether(services.staffDb, () => {
    removeCallBack(services.staffDb, asked);
    if (result.outcome !== "called_back") audit(services, asked, result.outcome, result.message);
  });
  return result.outcome === "waiting" ? { ...result, outcome: "refused" } : result;
}

/** `services.worlds` must be the whole fleet, since a world that is left out is taken not to be in it. */
export function askCallBack(
  services: Services,
  asked: CallBack,
  confirmNoSuchWorld: boolean,
): Promise<CallBackOutcome> {
  const isListed = services.worlds.some(({ id }) => id === asked.toWorld);
  writeTogether(services.staffDb, () => {
    if (!isListed || addCallBack(services.staffDb, asked)) audit(services, asked);
  });
  return attempt(services, asked, confirmNoSuchWorld && !isListed);
}

/** Each goes at its own pace, so that one whose destination is frozen holds up no other. */
export async function retryCallBacks(services: Services): Promise<void> {
  await Promise.all(listCallBacks(services.staffDb).map((asked) => attempt(services, asked)));
}
