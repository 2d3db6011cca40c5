import { requestedScope } from "../server/across-worlds";
import { fleetProcedure, router } from "../server/trpc";
import { activityQuerySchema, readActivity } from "./report";

export const activityRouter = router({
  report: fleetProcedure("readStaffActivity")
    .input(activityQuerySchema)
    .query(({ ctx, input }) => readActivity(requestedScope(ctx), input)),
});
