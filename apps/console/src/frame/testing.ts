// A console's procedures without its web server, for tests.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "@sexton/client";
import type { FleetWorld } from "@sexton/fleet";
import { type Command, HEADERS } from "@sexton/protocol";
import { createReader, WorldFile } from "@sexton/reader";
import { writeTestWorld } from "@sexton/reader/testing";
import type { Catalog } from "@sexton/sim";
import { addMember, COMMAND_LINE_ACTOR, createStaffDb, type Role } from "@sexton/staff";
import { createContext } from "../server/context";
import { createFleetServices, createServices, type FleetServices, inWorld } from "../server/services";
import { readSettings } from "../server/settings";
import { followWorldsFile } from "../server/worlds-file";
import { appRouter } from "./root-router";

export const PASSWORD = "a long test password";

// Port 0 is one that nothing can listen on.
const NO_WORKER = "http://127.0.0.1:0";

function makeSettings(env: Record<string, string>) {
  const ownDir = mkdtempSync(join(tmpdir(), "sexton-console-"));
  const defaults = { SEXTON_DATA: ownDir, SEXTON_WORKER_URL: NO_WORKER, SEXTON_STAFF_TOKEN: "unused" };
  const settings = readSettings({ ...defaults, ...env });
  createStaffDb(settings.dataDir).$client.close();
  return { settings, ownDir };
}

/** A visitor's ways of calling procedures: in a world, or naming none. `context` is for downloads. */
function visitor(services: FleetServices, cookie = "") {
  const context = (worldId?: string) =>
    createContext(services, new Headers({ cookie, ...(worldId && { [HEADERS.world]: worldId }) }));
  return {
    context,
    fleet: appRouter.createCaller(() => context()),
    in: (worldId: string) => appRouter.createCaller(() => context(worldId)),
  };
}

/** Adds a member, and signs them in. */
async function signIn(services: FleetServices, role: Role, name: string, worlds?: string[]) {
  const email = `${name.replaceAll(" ", ".")}@example.com`.toLowerCase();
  await addMember(services.staffDb, { name, email, role, worlds, password: PASSWORD }, { actor: COMMAND_LINE_ACTOR });
  const cookies = await services.auth.signIn(email, PASSWORD, { headers: new Headers(), address: "127.0.0.1" });
  return visitor(services, cookies.map((cookie) => cookie.split(";")[0]).join("; "));
}

/** `env` may name the data folder and worker of a running world. By default there is no world, and no worker. */
export function openTestConsole(env: Record<string, string> = {}) {
  const { settings, ownDir } = makeSettings(env);
  const services = createServices(settings);
  return Object.assign(services, {
    anonymous: visitor(services).fleet,
    /** Adds a member, signs them in, and returns their way of calling procedures. */
    callerFor: async (role: Role, name: string = role) => (await signIn(services, role, name)).fleet,
    close() {
      services.staffDb.$client.close();
      services.worldFile.close();
      rmSync(ownDir, { recursive: true });
    },
  });
}

/** A console on a world that has no worker, and ticks when told to. */
export function openStoredWorld(catalog: Catalog) {
  const world = writeTestWorld(catalog);
  const app = openTestConsole({ SEXTON_DATA: world.dataDir });
  return {
    ...app,
    tick: world.tick,
    useCatalog: world.useCatalog,
    close() {
      app.close();
      world.close();
    },
  };
}

/** A console with a folder of its own, over the worlds of a file or over those given. `env` holds the file's tokens. */
export function openTestFleet(worlds: string | FleetWorld[], env: Record<string, string> = {}) {
  const isFile = typeof worlds === "string";
  const { settings, ownDir } = makeSettings({ SEXTON_WORLDS: isFile ? worlds : "unused", ...env });
  const services = createFleetServices(settings, isFile ? followWorldsFile(worlds, env) : () => worlds);
  return Object.assign(services, {
    anonymous: visitor(services),
    signIn: (role: Role, name: string = role, limit?: string[]) => signIn(services, role, name, limit),
    in: (worldId: string) => inWorld(services, named(services.worlds, worldId)),
    close() {
      services.staffDb.$client.close();
      rmSync(ownDir, { recursive: true });
    },
  });
}

function named<World extends { id: string }>(worlds: World[], worldId: string): World {
  const world = worlds.find(({ id }) => id === worldId);
  if (!world) throw new Error(`The test has no world ${worldId}`);
  return world;
}

/** A console over worlds that have no workers, and tick when told to. */
export function openStoredFleet(catalog: Catalog, worldIds: string[]) {
  const worlds = worldIds.map((id) => {
    const stored = writeTestWorld(catalog, id);
    const file = new WorldFile(stored.dataDir);
    const worker = createClient({ url: NO_WORKER, token: "unused", world: id, retry: false });
    return { id, stored, file, reader: createReader(file), worker };
  });
  const app = openTestFleet(worlds);
  return {
    ...app,
    tick: (worldId: string, commands?: Command[], clockJumpMs?: number) =>
      named(worlds, worldId).stored.tick(commands, clockJumpMs),
    close() {
      app.close();
      for (const { file, stored } of worlds) {
        file.close();
        stored.close();
      }
    },
  };
}
