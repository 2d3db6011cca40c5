import { createHelpDesk, type HelpDesk } from "../../../../help-desk/app";
import { appServices } from "../../../../server/services";

let helpDesk: HelpDesk | undefined;

async function handle(request: Request): Promise<Response> {
  helpDesk ??= createHelpDesk(appServices());
  return helpDesk.fetch(request);
}

// Every method, so that a wrong one is refused in the API's own words.
export { handle as DELETE, handle as GET, handle as PATCH, handle as POST, handle as PUT };
