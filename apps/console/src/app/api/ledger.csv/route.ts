import { exportLedger } from "../../../ledger/csv";
import { requestContext } from "../../../server/request";

export async function GET(request: Request): Promise<Response> {
  return exportLedger(await requestContext(), request);
}
