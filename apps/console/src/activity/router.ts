import { procedure, router } from "../server/trpc";
import { activityQuerySchema, readActivity } from "./report";

export const activityRouter = router({
  report: procedure("readStaffActivity")
    .input(activityQuerySchema)
    .query(({ ctx, input }) => readActivity(ctx.reader, input)),
});
