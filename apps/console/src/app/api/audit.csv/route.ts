import { appendStaffAudit } from "@sexton/staff";
import { createLoader } from "nuqs/server";
import { z } from "zod";
import { streamCsv } from "../../../audit/csv";
import { EXPORT_FILTERS } from "../../../audit/filters";
import { auditQuerySchema } from "../../../audit/read-log";
import { worldDownload } from "../../../server/download";
import type { WorldContext } from "../../../server/guards";
import { requestContext } from "../../../server/request";

const readFilters = createLoader(EXPORT_FILTERS);

export async function GET(request: Request): Promise<Response> {
  return worldDownload(await requestContext(), "read", "audit.export", (context) => exportLog(context, request));
}

function exportLog(context: WorldContext, request: Request): Response {
  const { member } = context;
  const filters = Object.entries(readFilters(request)).filter(([, value]) => value !== null);
  const { data: query, error } = auditQuerySchema.safeParse(Object.fromEntries(filters));
  if (error) return new Response(z.prettifyError(error), { status: 400 });
  appendStaffAudit(context.staffDb, { action: "audit.export", actor: member.name, details: { filters: query } });

  const stamp = new Date().toISOString().slice(0, 19).replaceAll(":", "");
  return new Response(streamCsv({ ...context, member }, query), {
    headers: {
      "Content-Type": "text/csv; charset=utf-8",
      "Content-Disposition": `attachment; filename="audit-${stamp}Z.csv"`,
      "Cache-Control": "no-store",
    },
  });
}
