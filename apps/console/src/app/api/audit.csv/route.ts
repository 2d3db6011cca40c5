import { appendStaffAudit } from "@sexton/staff";
import { createLoader } from "nuqs/server";
import { z } from "zod";
import { streamCsv } from "../../../audit/csv";
import { EXPORT_FILTERS } from "../../../audit/filters";
import { auditQuerySchema } from "../../../audit/read-log";
import { requestedScope } from "../../../server/across-worlds";
import { csvDownload } from "../../../server/csv";
import { fleetDownload } from "../../../server/download";
import type { MemberContext } from "../../../server/guards";
import { requestContext } from "../../../server/request";

const readFilters = createLoader(EXPORT_FILTERS);

export async function GET(request: Request): Promise<Response> {
  return fleetDownload(await requestContext(), "read", "audit.export", (context) => exportLog(context, request));
}

function exportLog(context: MemberContext, request: Request): Response {
  const { staffDb, member, namedWorld: worldId } = context;
  const scope = requestedScope(context);
  const filters = Object.entries(readFilters(request)).filter(([, value]) => value !== null);
  const { data: query, error } = auditQuerySchema.safeParse(Object.fromEntries(filters));
  if (error) return new Response(z.prettifyError(error), { status: 400 });
  appendStaffAudit(staffDb, { action: "audit.export", worldId, actor: member.name, details: { filters: query } });
  return csvDownload("audit", streamCsv(scope, query));
}
