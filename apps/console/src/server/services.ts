import { createClient } from "@sexton/client";
import type { FleetWorld } from "@sexton/fleet";
import { createReader, WorldFile } from "@sexton/reader";
import { openStaffDb } from "@sexton/staff";
import { StaffAuth } from "@sexton/staff/sign-in";
import { readSettings, type Settings } from "./settings";
import { followWorldsFile } from "./worlds-file";

const WORKER_TIMEOUT_MS = 10_000;
/** Not a valid id, so while the data folder holds no world, every worker refuses the console. */
export const NO_WORLD = "(none)";

/** What lives as long as the console does. `staff.sqlite` must have been migrated. */
export function createFleetServices(settings: Settings, currentWorlds: () => FleetWorld[]) {
  const staffDb = openStaffDb(settings.dataDir);
  return {
    settings,
    staffDb,
    auth: new StaffAuth(staffDb, settings.publicUrl, settings),
    hasWorldsFile: settings.worldsFile !== undefined,
    get worlds() {
      return currentWorlds();
    },
  };
}
export type FleetServices = ReturnType<typeof createFleetServices>;

/** For work in one world. */
export type Services = FleetServices & Pick<FleetWorld, "reader" | "worker"> & { readonly worldId: string };

export function inWorld<Base extends FleetServices>(services: Base, { id, reader, worker }: FleetWorld) {
  return { ...services, worldId: id, reader, worker };
}

/** A console with no worlds file: a fleet of the one world in its own data folder, which it reads in this process. */
export function createServices(settings: Settings): Services & { worldFile: WorldFile } {
  const worldFile = new WorldFile(settings.dataDir);
  const reader = createReader(worldFile);
  // Someone is waiting, so a failure is told at once, and they decide whether to send again.
  const worker = createClient({
    url: settings.workerUrl,
    token: settings.staffToken,
    world: async () => (await reader.world.status())?.worldId ?? NO_WORLD,
    retry: false,
    timeoutMs: WORKER_TIMEOUT_MS,
  });
  let id: string | undefined;
  const world = {
    reader,
    worker,
    get id() {
      id ??= idIn(worldFile);
      return id ?? NO_WORLD;
    },
  };
  return {
    ...createFleetServices(settings, () => [world]),
    worldFile,
    reader,
    worker,
    get worldId() {
      return world.id;
    },
  };
}

function idIn(worldFile: WorldFile): string | undefined {
  try {
    return worldFile.read(({ meta }) => meta.worldId);
  } catch {
    // Accounts must work before there is a world, and while it can't be read. The world's own pages say what is wrong.
    return undefined;
  }
}

function openServices(settings: Settings): FleetServices {
  const { worldsFile } = settings;
  return worldsFile ? createFleetServices(settings, followWorldsFile(worldsFile)) : createServices(settings);
}

let services: FleetServices | undefined;

/** For the entry points that Next calls, which can't be passed anything. Made on first use, never during a build. */
export function appServices(): FleetServices {
  services ??= openServices(readSettings());
  return services;
}
