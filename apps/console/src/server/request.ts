import { headers } from "next/headers";
import { createContext, type FleetContext } from "./context";
import { appServices } from "./services";

/** The context of the request that a server component is rendering. */
export async function requestContext(): Promise<FleetContext> {
  // Reading the headers first tells Next not to render the page during the build, when there are no settings.
  const requestHeaders = await headers();
  return createContext(appServices(), requestHeaders);
}
