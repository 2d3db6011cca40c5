import { listRestoresSince } from "@sexton/db/incidents";
import { listOpenRequests } from "@sexton/db/staff/desk";
import type { Desk } from "./desk";
import { type Allowance, pricedPlan, valueOfPlan } from "./plan";

const DAY_MS = 24 * 60 * 60 * 1000;

/**
 * What was restored to a player in the last 24 hours, with what has been sent and not yet answered. To act on it, read
 * it in the staff file's transaction that writes the next request down: then two requests can't both fit under it.
 */
export function readAllowance(
  { staffDb, worldFile, settings }: Desk,
  playerId: string,
  worldDb = worldFile.open().db,
): Allowance {
  // In this order, a restore that lands between the two reads is seen twice rather than missed.
  const open = listOpenRequests(staffDb, playerId);
  const done = listRestoresSince(worldDb, playerId, Date.now() - DAY_MS);
  const unanswered = open.filter(
    ({ state, deathId, commandId }) =>
      state === "sending" && deathId !== null && !done.some((restore) => restore.commandId === commandId),
  );
  const values = [
    ...done.map(({ result, carried }) => valueOfPlan(pricedPlan(result, carried))),
    ...unanswered.map(({ value }) => value),
  ];
  return { used: values.reduce((sum, value) => sum + value, 0), threshold: settings.approvalThreshold };
}
