import { SextonError } from "@sexton/client";
import { explainFailure } from "@sexton/fleet";
import { workerKeySchema } from "@sexton/protocol";
import { noteKeyCopy, reconcileKeys } from "@sexton/staff/keys";
import { NO_WORLD, type Services } from "../server/services";

/** A worker answers these between ticks, and an admin may be waiting. */
export const QUICKLY = { timeoutMs: 3000 };

/** Makes a world's keys and the console's record of them agree. Says why, if the worker kept it from doing so. */
export async function syncKeys({ staffDb, worker, worldId }: Services): Promise<string | undefined> {
  if (worldId === NO_WORLD) return "There is no world yet.";
  try {
    // A later release may have scopes that this one doesn't know.
    const found = (await worker.keys(QUICKLY)).flatMap((key) => workerKeySchema.safeParse(key).data ?? []);
    for (const { verb, change } of reconcileKeys(staffDb, worldId, found)) {
      const answer = await worker.changeKey(verb, change, QUICKLY).catch((error) => {
        if (error instanceof SextonError && error.code === "name_taken") return "name_taken" as const;
        throw error;
      });
      noteKeyCopy(staffDb, worldId, change.key.hash, answer);
    }
    return undefined;
  } catch (error) {
    if (!(error instanceof SextonError)) throw error;
    if (error.code === "not_found") return `The worker of the world ${worldId} is of a release that has no keys.`;
    return explainFailure(worldId, error)?.problem;
  }
}
