import type { FleetContext } from "../server/context";
import { destinationOf } from "./destination";

/** Where the provider sends the browser back to. It goes on to the page that it asked for, or to sign in again. */
export async function respondToCallback({ auth, visitor }: FleetContext, request: Request): Promise<Response> {
  if (!auth.singleSignOn) return new Response("This console has no single sign-on.", { status: 404 });
  const { destination, cookies, problem } = await auth.singleSignOn.finish(new URL(request.url).searchParams, visitor);
  const next = destinationOf(destination);
  const location = problem ? `/sign-in?${new URLSearchParams({ problem, next })}` : next;
  const headers = new Headers({ location, "Cache-Control": "no-store" });
  for (const cookie of cookies) headers.append("Set-Cookie", cookie);
  return new Response(null, { status: 303, headers });
}
