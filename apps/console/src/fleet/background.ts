// What the console does for its fleet unasked.
import { setTimeout as sleep } from "node:timers/promises";
import { askWorlds, carryParcels } from "@sexton/fleet";
import type { FleetServices } from "../server/services";
import { retryCallBacks } from "./call-backs";
import { findingsOf, runOrJoinCheck } from "./findings";

const CALL_BACK_REST_MS = 2000;
const PARCEL_REST_MS = { least: 5000, most: 60_000 };
const CHECK_REST_MS = { least: 5 * 60_000, most: 15 * 60_000 };
const REST_PER_WORK = 10;
const RETRY_REST_MS = 30_000;

const CARRIER = { actor: "console", reason: "Carrying a delivery on to the player's world" };

export async function carryOn(services: FleetServices): Promise<void> {
  const { carried, waiting } = await carryParcels(services.worlds, CARRIER);
  const { parcels } = findingsOf(services);
  parcels.carried += carried;
  parcels.waiting = waiting;
}

/** Reading a fleet through takes longer the larger it is, and its readers have other work. */
function restAfter(tookMs: number, { least, most }: typeof PARCEL_REST_MS): number {
  return Math.min(most, Math.max(least, REST_PER_WORK * tookMs));
}

/** A check reads the whole fleet through, so one that lacked a world isn't made again early until that is back. */
export async function awaitEveryWorld(
  services: Pick<FleetServices, "worlds">,
  { everyMs, mostMs }: Record<"everyMs" | "mostMs", number>,
) {
  for (let waitedMs = 0; waitedMs < mostMs; waitedMs += everyMs) {
    await sleep(everyMs, undefined, { ref: false });
    const { missing } = await askWorlds(services.worlds, ({ worker, reader }) =>
      Promise.all([worker.status(), reader.world.version()]),
    );
    if (missing.length === 0) return;
  }
}

/** `step` gives the time to rest before the next. */
async function repeat(trouble: string, step: () => Promise<number>): Promise<never> {
  for (;;) {
    const restMs = await step().catch((error) => {
      console.error(`${trouble}:`, error);
      return RETRY_REST_MS;
    });
    await sleep(restMs, undefined, { ref: false });
  }
}

export function keepFleetInOrder(services: FleetServices): void {
  // A console that reads one folder can't tell what became of a character that left it.
  if (!services.hasWorldsFile) return;
  void repeat("Call-backs are held up", () => retryCallBacks(services).then(() => CALL_BACK_REST_MS));
  void repeat("Parcels are held up", async () => {
    const startedAtMs = Date.now();
    await carryOn(services);
    return restAfter(Date.now() - startedAtMs, PARCEL_REST_MS);
  });
  void repeat("The fleet check failed", async () => {
    const { missing, startedAtMs, endedAtMs } = await runOrJoinCheck(services);
    const restMs = restAfter(endedAtMs - startedAtMs, CHECK_REST_MS);
    if (missing.length === 0) return restMs;
    const everyMs = restAfter(endedAtMs - startedAtMs, { ...CHECK_REST_MS, least: RETRY_REST_MS });
    await awaitEveryWorld(services, { everyMs, mostMs: restMs });
    return 0;
  });
}
