import { keepPreviousData, QueryCache, QueryClient } from "@tanstack/react-query";
import { createTRPCClient, httpLink, isTRPCClientError } from "@trpc/client";
import type { AnyTRPCRouter, inferRouterOutputs } from "@trpc/server";
import { createTRPCOptionsProxy } from "@trpc/tanstack-react-query";
import { FieldProblem } from "./read-number";
import { splitWorld, worldHref } from "./world-paths";

/** The root router adds itself here, since it imports every feature and they all import this file. */
// biome-ignore lint/suspicious/noEmptyInterface: only an interface can be added to from another file
export interface Register {}
type AppRouter = Register extends { router: infer Router extends AnyTRPCRouter } ? Router : never;
/** What each procedure answers, such as `Outputs["live"]["locks"]`. */
export type Outputs = inferRouterOutputs<AppRouter>;

/** Read once: a document never changes its world, so no answer, cache entry or open dialog can pass to another. */
export const pageWorldId = splitWorld(globalThis.location?.pathname ?? "/").worldId;

/** As `api`, for any world. */
export const apiOf = (worldId: string | undefined) =>
  createTRPCClient<AppRouter>({ links: [httpLink({ url: worldHref(worldId, "/api/trpc") })] });

/** Calls a procedure once: `await api.live.clearLock.mutate(input)`. Unbatched, so a slow call delays no other. */
export const api = apiOf(pageWorldId);

function signInAgainIfNeeded(error: unknown): void {
  // A reload passes through the server's redirect to the sign-in page, which comes back here afterwards.
  if (describeFailure(error).code === "UNAUTHORIZED") window.location.reload();
}

// Queries run only in the browser, so nothing of one request can reach another through this on the server.
export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: signInAgainIfNeeded }),
  defaultOptions: {
    queries: {
      networkMode: "always",
      retry: (failures, error) => failures < 1 && describeFailure(error).code === "UNREACHABLE",
    },
    mutations: { networkMode: "always" },
  },
});

/** Makes a query's options: `useQuery(trpc.live.locks.queryOptions(input, LIVE_LIST))`. */
export const trpc = createTRPCOptionsProxy<AppRouter>({ client: api, queryClient });

/** As `trpc`, for any world, under cache keys of its own. */
export const trpcOf = (worldId: string) =>
  createTRPCOptionsProxy<AppRouter, { keyPrefix: true }>({ client: apiOf(worldId), queryClient, keyPrefix: worldId });

/** Keeps a query fresh while its tab is showing. */
export const LIVE = { refetchInterval: 2000 } as const;
/** As `LIVE`, and the old rows stay up while those of a new filter or page load. */
export const LIVE_LIST = { ...LIVE, placeholderData: keepPreviousData } as const;

export interface Failure {
  /** A tRPC error code, or UNREACHABLE. */
  code: string;
  message: string;
  fieldErrors: Record<string, string>;
  /** Set when the worker refused a command. */
  refusalCode?: string;
}

export function describeFailure(error: unknown): Failure {
  if (error instanceof FieldProblem) {
    return { code: "BAD_REQUEST", message: error.message, fieldErrors: { [error.field]: error.message } };
  }
  if (!isTRPCClientError<AppRouter>(error)) {
    return { code: "UNKNOWN", message: error instanceof Error ? error.message : String(error), fieldErrors: {} };
  }
  if (error.data) return { ...error.data, message: error.message };
  return { code: "UNREACHABLE", message: "The console didn't answer. It is safe to try again.", fieldErrors: {} };
}
