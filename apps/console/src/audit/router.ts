import { readStaffHeads } from "@sexton/staff";
import { askScope, requestedScope } from "../server/across-worlds";
import { fleetProcedure, router } from "../server/trpc";
import { auditQuerySchema, readChoices, readLog } from "./read-log";

export const auditRouter = router({
  entries: fleetProcedure("read")
    .input(auditQuerySchema)
    .query(({ ctx, input }) => readLog(requestedScope(ctx), input)),

  choices: fleetProcedure("read").query(({ ctx }) => readChoices(requestedScope(ctx))),

  heads: fleetProcedure("read").query(async ({ ctx }) => {
    const { answers, missing } = await askScope(requestedScope(ctx), ({ reader }) => reader.audit.head());
    const ofWorlds = answers.flatMap(({ answer }) => (answer ? { ...answer, imported: false } : []));
    // The staff file's heads count the rows of every world, and name worlds.
    const ofStaff = ctx.member.worlds === null ? readStaffHeads(ctx.staffDb) : [];
    return { heads: [...ofWorlds, ...ofStaff], missing };
  }),
});
