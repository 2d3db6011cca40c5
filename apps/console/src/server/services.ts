import { createClient } from "@sexton/client";
import { openStaffDb } from "@sexton/db/staff";
import { StaffAuth } from "@sexton/db/staff/sign-in";
import { readSettings, type Settings } from "./settings";
import { WorldFile } from "./world";

const WORKER_TIMEOUT_MS = 10_000;

/** What lives as long as the console does. `staff.sqlite` must have been migrated. */
export function createServices(settings: Settings) {
  const staffDb = openStaffDb(settings.dataDir);
  return {
    settings,
    staffDb,
    auth: new StaffAuth(staffDb, settings.publicUrl),
    worldFile: new WorldFile(settings.dataDir),
    // Someone is waiting, so a failure is told at once, and they decide whether to send again.
    worker: createClient({
      url: settings.workerUrl,
      token: settings.staffToken,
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
