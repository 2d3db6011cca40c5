// Finishes, unasked, what the staff file says is under way. It keeps nothing in memory, so a crash costs it nothing.
import { setTimeout as sleep } from "node:timers/promises";
import { writeTogether } from "@sexton/db";
import { changeRequest, type ItemRequest, listRequests } from "@sexton/db/staff/desk";
import { readAllowance } from "./allowance";
import { auditRequest, type Desk } from "./desk";
import { groundsFor, itemsOf, valueOfPlan } from "./plan";
import { markSending, recheck, send } from "./sending";

/** Restores in one tick: few enough that the world doesn't feel an incident. */
const BATCH_SIZE = 50;
const LOOK_AHEAD = 4 * BATCH_SIZE;
const IDLE_MS = 1000;

export async function runCourier(desk: Desk): Promise<never> {
  for (;;) {
    const busy = await carryOn(desk).catch((error) => console.error("Restores are held up:", error));
    await sleep(busy ? 0 : IDLE_MS, undefined, { ref: false });
  }
}

/** Sends what is unanswered, or else the next batch of an incident. Gives false if it is idle or got no answer. */
export async function carryOn(desk: Desk): Promise<boolean> {
  const unanswered = listRequests(desk.staffDb, "sending", BATCH_SIZE);
  if (unanswered.length > 0) return send(desk, unanswered);
  if (listRequests(desk.staffDb, "queued", 1).length === 0) return false;
  const batch = writeTogether(desk.staffDb, () => nextInLine(desk).map((request) => admit(desk, request)));
  return send(desk, batch);
}

/** One death a player, so that what then waits in a delivery can be put down to one restore. */
function nextInLine({ staffDb }: Desk): ItemRequest[] {
  return listRequests(staffDb, "queued", LOOK_AHEAD)
    .filter((request, index, all) => all.findIndex(({ playerId }) => playerId === request.playerId) === index)
    .slice(0, BATCH_SIZE);
}

/** An incident is no way round the threshold: a death that would pass it waits for a second admin. */
function admit(desk: Desk, request: ItemRequest): ItemRequest {
  const plan = recheck(desk, request);
  if (request.approvedBy !== null || itemsOf(plan).length === 0) return markSending(desk, request, plan);
  const grounds = groundsFor(plan, readAllowance(desk, request.playerId));
  if (grounds.length === 0) return markSending(desk, request, plan);
  const held = changeRequest(desk.staffDb, request.id, {
    state: "waiting",
    grounds,
    asked: plan,
    value: valueOfPlan(plan),
  });
  auditRequest(desk, held, { action: "approval.request", actor: held.requestedBy, reason: held.reason });
  return held;
}
