import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { readSettings } from "@sexton/console/settings";
import { UserError } from "@sexton/protocol";
import { createStaffDb, issueSetupToken, refuseUnclaimedRecords } from "@sexton/staff";
import { discover } from "@sexton/staff/sign-in";
import next from "next";
import { createGate } from "./gate.ts";

export interface ServerOptions {
  appDir: string;
  host: string;
  port: number;
  dev: boolean;
}

export type ServerReport =
  { type: "listening"; port: number; setupToken?: string } | { type: "refused"; message: string };

/** Serves the Next app behind the gate. This is our own server because only that sees who is really connecting. */
export async function serve({ appDir, host, port, dev }: ServerOptions) {
  const settings = readSettings();
  const server = createServer();
  // The port comes first, so that a second console started by mistake doesn't replace the first one's set-up link.
  const boundPort = await listen(server, host, port);
  const staffDb = createStaffDb(settings.dataDir);
  if (settings.worldsFile) refuseUnclaimedRecords(staffDb);
  const setupToken = settings.passwordSignIn ? issueSetupToken(staffDb) : undefined;
  staffDb.$client.close();
  // Not waited for: those who are signed in, and passwords, don't need the provider.
  if (settings.oidc)
    discover(settings.oidc).catch((error: Error) =>
      console.error(`Single sign-on won't work for now: ${error.message}`),
    );

  const app = next({ dir: appDir, dev, hostname: host, port: boundPort, httpServer: server });
  const prepared = app.prepare();
  const admit = createGate({ ...settings, dev });
  server.on("request", async (request, response) => {
    if (!admit(request, response)) return;
    await prepared;
    await app.getRequestHandler()(request, response);
  });
  await prepared;
  return { port: boundPort, setupToken };
}

async function listen(server: Server, host: string, port: number): Promise<number> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    const inUse = "code" in error && error.code === "EADDRINUSE";
    const cause = inUse ? "the port is in use. Choose another with --port." : error.message;
    throw new UserError(`The console can't listen on ${host}:${port}: ${cause}`);
  }
  const address = server.address();
  return typeof address === "object" && address ? address.port : port;
}
