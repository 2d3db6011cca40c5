import { respondToCallback } from "../../../../../access/callback";
import { requestContext } from "../../../../../server/request";

export async function GET(request: Request): Promise<Response> {
  return respondToCallback(await requestContext(), request);
}
