import { appendStaffAudit } from "@sexton/db/staff";
import { createLoader } from "nuqs/server";
import { streamCsv } from "../../../audit/csv";
import { AUDIT_FILTERS } from "../../../audit/filters";
import { auditQuerySchema } from "../../../audit/read-log";
import { requestContext } from "../../../server/request";

const readFilters = createLoader(AUDIT_FILTERS);

export async function GET(request: Request): Promise<Response> {
  const context = await requestContext();
  const member = context.session?.member;
  if (!member) return new Response("Sign in to export the audit log.", { status: 401 });

  const filters = Object.entries(readFilters(request)).filter(([, value]) => value !== null);
  const query = auditQuerySchema.parse(Object.fromEntries(filters));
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
