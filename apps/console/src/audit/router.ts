import { procedure, router } from "../server/trpc";
import { auditQuerySchema, readChoices, readLog } from "./read-log";

export const auditRouter = router({
  entries: procedure("read")
    .input(auditQuerySchema)
    .query(({ ctx, input }) => readLog(ctx, input)),

  choices: procedure("read").query(({ ctx }) => readChoices(ctx)),
});
