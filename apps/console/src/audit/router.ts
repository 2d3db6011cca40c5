import { requestedScope } from "../server/across-worlds";
import { fleetProcedure, router } from "../server/trpc";
import { auditQuerySchema, readChoices, readLog } from "./read-log";

export const auditRouter = router({
  entries: fleetProcedure("read")
    .input(auditQuerySchema)
    .query(({ ctx, input }) => readLog(requestedScope(ctx), input)),

  choices: fleetProcedure("read").query(({ ctx }) => readChoices(requestedScope(ctx))),
});
