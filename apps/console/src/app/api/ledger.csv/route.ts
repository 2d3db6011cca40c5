import { exportLedger } from "../../../ledger/csv";
import { worldDownload } from "../../../server/download";
import { requestContext } from "../../../server/request";

export async function GET(request: Request): Promise<Response> {
  return worldDownload(await requestContext(), "read", "ledger.export", (context) => exportLedger(context, request));
}
