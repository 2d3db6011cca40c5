// A console's procedures without its web server, for tests.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeTestWorld } from "@sexton/reader/testing";
import type { Catalog } from "@sexton/sim";
import { addMember, COMMAND_LINE_ACTOR, createStaffDb, type Role } from "@sexton/staff";
import { createContext } from "../server/context";
import { createServices } from "../server/services";
import { readSettings } from "../server/settings";
import { appRouter } from "./root-router";

export const PASSWORD = "a long test password";

/** `env` may name the data folder and worker of a running world. By default there is no world, and no worker. */
export function openTestConsole(env: Record<string, string> = {}) {
  const ownDir = mkdtempSync(join(tmpdir(), "sexton-console-"));
  // Port 0 is one that nothing can listen on.
  const defaults = { SEXTON_DATA: ownDir, SEXTON_WORKER_URL: "http://127.0.0.1:0", SEXTON_STAFF_TOKEN: "unused" };
  const settings = readSettings({ ...defaults, ...env });
  createStaffDb(settings.dataDir).$client.close();
  const services = createServices(settings);
  const callerWith = (headers: Headers) => appRouter.createCaller(() => createContext(services, headers));

  return {
    ...services,
    anonymous: callerWith(new Headers()),
    /** Adds a member, signs them in, and returns their way of calling procedures. */
    async callerFor(role: Role, name: string = role) {
      const email = `${name.replaceAll(" ", ".")}@example.com`.toLowerCase();
      await addMember(services.staffDb, { name, email, role, password: PASSWORD }, { actor: COMMAND_LINE_ACTOR });
      const cookies = await services.auth.signIn(email, PASSWORD, { headers: new Headers(), address: "127.0.0.1" });
      return callerWith(new Headers({ cookie: cookies.map((cookie) => cookie.split(";")[0]).join("; ") }));
    },
    close() {
      services.staffDb.$client.close();
      services.worldFile.close();
      rmSync(ownDir, { recursive: true });
    },
  };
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
