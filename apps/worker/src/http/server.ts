import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { UserError } from "@sexton/protocol";

const HEADERS_TIMEOUT_MS = 10_000;
const KEEP_ALIVE_MS = 65_000;
export const MAX_CONNECTIONS = 4096;
/** Time for the last answers to be written before event streams are cut. */
const CLOSING_GRACE_MS = 200;

const LISTEN_PROBLEMS: Record<string, string> = {
  EADDRINUSE: "that port is in use. Stop what is using it, or choose another",
  EACCES: "this user may not use that port",
  EADDRNOTAVAIL: "this machine has no such address",
  ENOTFOUND: "there is no such host",
  EAI_AGAIN: "there is no such host",
};

type App = { fetch: Parameters<typeof getRequestListener>[0] };

export interface ApiServer {
  /** An address at which this machine can reach the server. */
  url: string;
  serve(app: App): void;
  close(): Promise<void>;
}

export async function listen(host: string, port: number, first: App, name = "worker"): Promise<ApiServer> {
  let app = first;
  const server = createServer(
    { headersTimeout: HEADERS_TIMEOUT_MS, connectionsCheckingInterval: 1000, keepAliveTimeout: KEEP_ALIVE_MS },
    getRequestListener((request, bindings) => app.fetch(request, bindings), { overrideGlobalObjects: false }),
  );
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    throw new UserError(
      `The ${name} can't listen on ${host}:${port}: ${LISTEN_PROBLEMS[error.code ?? ""] ?? error.message}.`,
    );
  });

  const address = server.address();
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return {
    url: `http://${reachable.includes(":") ? `[${reachable}]` : reachable}:${typeof address === "object" ? address?.port : port}`,
    serve(next) {
      app = next;
    },
    async close() {
      const cut = setTimeout(() => server.closeAllConnections(), CLOSING_GRACE_MS);
      await new Promise((closed) => server.close(closed));
      clearTimeout(cut);
    },
  };
}
