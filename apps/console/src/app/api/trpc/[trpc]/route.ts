import { fetchRequestHandler } from "@trpc/server/adapters/fetch";
import { appRouter } from "../../../../frame/root-router";
import { createContext } from "../../../../server/context";
import { appServices } from "../../../../server/services";
import { splitWorld, worldHref } from "../../../../ui/world-paths";

function handle(request: Request): Promise<Response> {
  return fetchRequestHandler({
    endpoint: worldHref(splitWorld(new URL(request.url).pathname).worldId, "/api/trpc"),
    req: request,
    router: appRouter,
    allowBatching: false,
    createContext: ({ resHeaders }) => createContext(appServices(), request.headers, resHeaders),
    responseMeta: () => ({ headers: { "Cache-Control": "no-store" } }),
    onError({ error, path }) {
      if (error.code === "INTERNAL_SERVER_ERROR") console.error(`Procedure ${path} failed:`, error.cause ?? error);
    },
  });
}

export { handle as GET, handle as POST };
