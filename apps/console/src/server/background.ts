import { setTimeout as sleep } from "node:timers/promises";
import { type FleetServices, inWorld, type Services } from "./services";

interface Chore {
  /** Gives true to be run again at once. */
  step: (services: Services) => Promise<unknown>;
  idleMs: number;
  /** What the log says of a step that throws. */
  trouble: string;
}

/** Runs a chore in each world, at that world's own pace, for as long as the world is in the worlds file. */
export async function repeatInEveryWorld(services: FleetServices, chore: Chore, signal?: AbortSignal): Promise<void> {
  const busy = new Set<string>();
  const lastTrouble = new Map<string, string>();

  async function work(worldId: string): Promise<void> {
    busy.add(worldId);
    const current = () => services.worlds.find(({ id }) => id === worldId);
    try {
      for (let world = current(); world && !signal?.aborted; world = current()) {
        if ((await chore.step(inWorld(services, world))) !== true) break;
        await sleep(0);
      }
      lastTrouble.delete(worldId);
    } catch (error) {
      // A world may be down for hours, and once says it.
      if (lastTrouble.get(worldId) !== String(error)) console.error(`${chore.trouble} in ${worldId}:`, error);
      lastTrouble.set(worldId, String(error));
    } finally {
      busy.delete(worldId);
    }
  }

  while (!signal?.aborted) {
    for (const { id } of services.worlds) if (!busy.has(id)) void work(id);
    await sleep(chore.idleMs, undefined, { ref: false });
  }
}
