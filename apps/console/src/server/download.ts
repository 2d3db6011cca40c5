import { getTRPCErrorFromUnknown } from "@trpc/server";
import { getHTTPStatusCodeFromError } from "@trpc/server/http";
import type { FleetContext } from "./context";
import { translateError } from "./errors";
import { admit, enterWorld, followOwnErasures, type MemberContext, type WorldContext, worldOf } from "./guards";
import type { Permission } from "./permissions";

type Respond<Context> = (context: Context) => Response | Promise<Response>;

/** A file, behind the guards of a `fleetProcedure`, or the reason why not. A world in its address must be theirs. */
export async function fleetDownload(
  context: FleetContext,
  permission: Permission,
  name: string,
  respond: Respond<MemberContext>,
): Promise<Response> {
  try {
    const admitted = admit(context, permission, name);
    if (admitted.namedWorld !== undefined) worldOf(admitted, admitted.namedWorld, name);
    await followOwnErasures(admitted);
    return await respond(admitted);
  } catch (error) {
    const told = translateError(getTRPCErrorFromUnknown(error));
    if (told.code === "INTERNAL_SERVER_ERROR") console.error(`Download ${name} failed:`, error);
    return new Response(told.message, { status: getHTTPStatusCodeFromError(told) });
  }
}

/** A file from one world, behind the guards of a `procedure`, or the reason why not. */
export function worldDownload(
  context: FleetContext,
  permission: Permission,
  name: string,
  respond: Respond<WorldContext>,
): Promise<Response> {
  return fleetDownload(context, permission, name, async (admitted) => respond(await enterWorld(admitted, name)));
}
