import { respondWithMetrics } from "../../fleet/metrics";
import { appServices } from "../../server/services";

export function GET(request: Request): Promise<Response> {
  return respondWithMetrics(appServices(), request.headers);
}
