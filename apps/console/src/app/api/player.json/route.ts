import { respondWithExport } from "../../../personal/export";
import { requestContext } from "../../../server/request";

export async function GET(request: Request): Promise<Response> {
  return respondWithExport(await requestContext(), new URL(request.url).searchParams.get("id") ?? "");
}
