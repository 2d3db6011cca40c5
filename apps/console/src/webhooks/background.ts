import { setTimeout as sleep } from "node:timers/promises";
import { listEndpoints, pruneWebhooks } from "@sexton/staff/webhooks";
import { repeatInEveryWorld } from "../server/background";
import type { FleetServices } from "../server/services";
import { sendDue } from "./sending";
import { watchEconomy, watchInterruptions } from "./watching";

const IDLE_MS = 500;
const WATCH_MS = 3000;
const PRUNE_EVERY_MS = 10 * 60_000;

/** Each endpoint has one attempt under way at most, and waits for no other. */
export async function deliverWebhooks(services: FleetServices, signal?: AbortSignal): Promise<void> {
  const busy = new Set<number>();
  let prunedAtMs = 0;
  let lastTrouble = "";

  // A full disk may last for hours, and once says it.
  function report(error: unknown): void {
    if (lastTrouble !== String(error)) console.error("Webhooks are held up:", error);
    lastTrouble = String(error);
  }

  async function drain(id: number): Promise<void> {
    busy.add(id);
    try {
      while (!signal?.aborted && (await sendDue(services, id))) await sleep(0);
    } finally {
      busy.delete(id);
    }
  }

  while (!signal?.aborted) {
    try {
      for (const { id } of listEndpoints(services.staffDb)) if (!busy.has(id)) drain(id).catch(report);
      if (Date.now() - prunedAtMs > PRUNE_EVERY_MS && !pruneWebhooks(services.staffDb)) prunedAtMs = Date.now();
    } catch (error) {
      report(error);
    }
    await sleep(IDLE_MS, undefined, { ref: false });
  }
}

export function keepSendingWebhooks(services: FleetServices): void {
  void deliverWebhooks(services);
  void repeatInEveryWorld(services, {
    step: watchInterruptions,
    idleMs: WATCH_MS,
    trouble: "Interruptions can't be read",
  });
  void repeatInEveryWorld(services, {
    step: watchEconomy,
    idleMs: WATCH_MS,
    trouble: "Economy warnings can't be read",
  });
}
