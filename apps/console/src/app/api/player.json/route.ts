import { respondWithExport } from "../../../personal/export";
import { worldDownload } from "../../../server/download";
import { requestContext } from "../../../server/request";

export async function GET(request: Request): Promise<Response> {
  const playerId = new URL(request.url).searchParams.get("id") ?? "";
  return worldDownload(await requestContext(), "exportPlayer", "player.export", (context) =>
    respondWithExport(context, playerId),
  );
}
