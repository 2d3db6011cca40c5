// Interruptions and economy warnings are found by reading each world, so no tick ever waits for a webhook.
import {
  forgetCursor,
  hasListeners,
  queueWebhook,
  readCursor,
  saveCursor,
  tellOnce,
  type Watch,
  type WebhookEvent,
} from "@sexton/staff/webhooks";
import { HOUR_MS } from "../economy/wording";
import type { Services } from "../server/services";

/** A tick's timing is stored with the next, so an interruption can still grow for this long. */
const SETTLING_MS = 2000;
/** Reading a stretch again tells nothing twice, so the cursor is written only this often. */
const CURSOR_STEP_MS = 60_000;
const LOOK_BACK_MS = 7 * 24 * HOUR_MS;
/** What was found may be this much older than an endpoint, and still be sent to it. */
const GRACE_MS = 60_000;

/** Where reading goes on from, by the world's clock. Undefined if nobody listens, or there is no world yet. */
async function resume({ staffDb, reader }: Services, watch: Watch) {
  if (!hasListeners(staffDb, watch.type, watch.worldId)) return void forgetCursor(staffDb, watch);
  const nowMs = (await reader.world.status())?.timeMs;
  if (nowMs === undefined) return undefined;
  const cursorMs = readCursor(staffDb, watch);
  // A cursor lies ahead if the world was restored, or its clock set back. What it then holds is history too.
  const isFresh = cursorMs === undefined || cursorMs > nowMs;
  return { nowMs, isFresh, fromMs: isFresh ? nowMs : Math.max(cursorMs, nowMs - LOOK_BACK_MS) };
}

/** It is given an age and not a time, since the world's clock is not the console's. */
const tell = ({ staffDb }: Services, event: WebhookEvent, ageMs: number) =>
  queueWebhook(staffDb, event, Date.now() - ageMs + GRACE_MS);

export async function watchInterruptions(services: Services): Promise<void> {
  const { staffDb, reader, worldId } = services;
  const watch = { worldId, type: "world.interrupted" } as const;
  const place = await resume(services, watch);
  if (!place) return;
  const { nowMs, fromMs, isFresh } = place;
  if (isFresh) return saveCursor(staffDb, watch, nowMs);
  const settledMs = nowMs - SETTLING_MS;
  if (settledMs <= fromMs) return;
  const { interruptions } = await reader.ops.history({ fromMs, toMs: nowMs });
  for (const data of interruptions.filter(({ toMs }) => toMs <= settledMs).toReversed()) {
    tellOnce(staffDb, watch, [data.kind, data.toMs], () => tell(services, { ...watch, data }, nowMs - data.toMs));
  }
  if (settledMs - fromMs >= CURSOR_STEP_MS) saveCursor(staffDb, watch, settledMs);
}

/** Reads one hour. Gives true if a later one is ready. */
export async function watchEconomy(services: Services): Promise<boolean> {
  const { staffDb, reader, worldId } = services;
  const watch = { worldId, type: "economy.warning" } as const;
  const place = await resume(services, watch);
  if (!place) return false;
  const { nowMs, fromMs, isFresh } = place;
  const hourMs = fromMs - (fromMs % HOUR_MS);
  const nextHourMs = hourMs + HOUR_MS;
  const { marks, progress } = await reader.economy.overview({ hours: 1, untilMs: hourMs });
  for (const { kind, subject, value, usual, itemId = null, itemName, playerId = null } of marks) {
    const data = {
      kind,
      subject,
      hourMs,
      value,
      usual,
      itemId: kind === "item" ? subject : itemId,
      itemName,
      playerId,
    };
    tellOnce(staffDb, watch, [hourMs, kind, subject, itemId], () => {
      if (!isFresh) tell(services, { ...watch, data }, Math.max(0, nowMs - nextHourMs));
    });
  }
  // The worker adds the ledger up a little later, so an hour is over only once the sums have passed it.
  const isOver = (progress.throughMs ?? 0) >= nextHourMs && nowMs >= nextHourMs;
  if (isFresh || isOver) saveCursor(staffDb, watch, isOver ? nextHourMs : hourMs);
  return isOver;
}
