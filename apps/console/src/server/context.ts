import { HEADERS } from "@sexton/protocol";
import { splitWorld } from "../ui/world-paths";
import type { FleetServices, Services } from "./services";
import { GATE_HEADERS } from "./settings";

export async function createContext(services: FleetServices, headers: Headers, responseHeaders = new Headers()) {
  const session = await services.auth.session(headers);
  return {
    ...services,
    /** Null also for someone who must first add a second factor, so that no guard can forget to ask. */
    session: session?.mustEnrol ? null : session,
    enrolling: session?.mustEnrol ? session : null,
    /** What the request says, unchecked. */
    namedWorld: splitWorld(headers.get(GATE_HEADERS.path) ?? "/").worldId ?? headers.get(HEADERS.world) ?? undefined,
    visitor: { headers, address: headers.get(GATE_HEADERS.address) ?? "unknown" },
    setCookies(cookies: string[]) {
      for (const cookie of cookies) responseHeaders.append("Set-Cookie", cookie);
    },
  };
}

export type FleetContext = Awaited<ReturnType<typeof createContext>>;
/** Of a request about one world. */
export type Context = FleetContext & Services;
