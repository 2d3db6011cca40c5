import type { inferRouterOutputs } from "@trpc/server";
import { sessionRouter } from "../access/router";
import { approvalsRouter } from "../approvals/router";
import { auditRouter } from "../audit/router";
import { worldRouter } from "../frame/router";
import { incidentsRouter } from "../incidents/router";
import { labRouter } from "../lab/router";
import { liveRouter } from "../live/router";
import { mapRouter } from "../map/router";
import { opsRouter } from "../ops/router";
import { overviewRouter } from "../overview/router";
import { staffRouter } from "../staff/router";
import { supportRouter } from "../support/router";
import { router } from "./trpc";

export const appRouter = router({
  session: sessionRouter,
  world: worldRouter,
  overview: overviewRouter,
  live: liveRouter,
  map: mapRouter,
  audit: auditRouter,
  staff: staffRouter,
  support: supportRouter,
  approvals: approvalsRouter,
  incidents: incidentsRouter,
  ops: opsRouter,
  lab: labRouter,
});

export type AppRouter = typeof appRouter;
/** What each procedure answers, such as `Outputs["live"]["locks"]`. */
export type Outputs = inferRouterOutputs<AppRouter>;
