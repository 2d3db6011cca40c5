import type { Services } from "./services";
import { GATE_HEADERS } from "./settings";

export async function createContext(services: Services, headers: Headers, responseHeaders = new Headers()) {
  return {
    ...services,
    session: await services.auth.session(headers),
    visitor: { headers, address: headers.get(GATE_HEADERS.address) ?? "unknown" },
    setCookies(cookies: string[]) {
      for (const cookie of cookies) responseHeaders.append("Set-Cookie", cookie);
    },
  };
}

export type Context = Awaited<ReturnType<typeof createContext>>;
