import { createClient } from "@sexton/client";
import { createReader, WorldFile } from "@sexton/reader";
import { openStaffDb } from "@sexton/staff";
import { StaffAuth } from "@sexton/staff/sign-in";
import { readSettings, type Settings } from "./settings";

const WORKER_TIMEOUT_MS = 10_000;
/** Not a valid id, so while the data folder holds no world, every worker refuses the console. */
const NO_WORLD = "(none)";

/** What lives as long as the console does. `staff.sqlite` must have been migrated. */
export function createServices(settings: Settings) {
  const staffDb = openStaffDb(settings.dataDir);
  const worldFile = new WorldFile(settings.dataDir);
  const reader = createReader(worldFile);
  return {
    settings,
    staffDb,
    auth: new StaffAuth(staffDb, settings.publicUrl),
    worldFile,
    reader,
    // Someone is waiting, so a failure is told at once, and they decide whether to send again.
    worker: createClient({
      url: settings.workerUrl,
      token: settings.staffToken,
      world: async () => (await reader.world.status())?.worldId ?? NO_WORLD,
      retry: false,
      timeoutMs: WORKER_TIMEOUT_MS,
    }),
  };
}
export type Services = ReturnType<typeof createServices>;

let services: Services | undefined;

/** For the entry points that Next calls, which can't be passed anything. Made on first use, never during a build. */
export function appServices(): Services {
  services ??= createServices(readSettings());
  return services;
}
