import { listAuditValues } from "@sexton/db/audit-log";
import { procedure, router } from "../server/trpc";
import { auditFilesOf, auditQuerySchema, readLog } from "./read-log";

export const auditRouter = router({
  entries: procedure("read")
    .input(auditQuerySchema)
    .query(({ ctx, input }) => readLog(ctx, input)),

  choices: procedure("read").query(({ ctx }) => ({
    actions: listAuditValues(auditFilesOf(ctx), "action"),
    actors: listAuditValues(auditFilesOf(ctx), "actor"),
  })),
});
