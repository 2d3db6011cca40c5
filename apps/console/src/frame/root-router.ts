import { sessionRouter } from "../access/router";
import { activityRouter } from "../activity/router";
import { approvalsRouter } from "../approvals/router";
import { auditRouter } from "../audit/router";
import { economyRouter } from "../economy/router";
import { fleetRouter } from "../fleet/router";
import { worldRouter } from "../frame/router";
import { incidentsRouter } from "../incidents/router";
import { keysRouter } from "../keys/router";
import { labRouter } from "../lab/router";
import { ledgerRouter } from "../ledger/router";
import { liveRouter } from "../live/router";
import { mapRouter } from "../map/router";
import { opsRouter } from "../ops/router";
import { overviewRouter } from "../overview/router";
import { personalRouter } from "../personal/router";
import { router } from "../server/trpc";
import { staffRouter } from "../staff/router";
import { supportRouter } from "../support/router";
import { webhooksRouter } from "../webhooks/router";

export const appRouter = router({
  session: sessionRouter,
  world: worldRouter,
  overview: overviewRouter,
  live: liveRouter,
  map: mapRouter,
  activity: activityRouter,
  audit: auditRouter,
  staff: staffRouter,
  support: supportRouter,
  personal: personalRouter,
  approvals: approvalsRouter,
  incidents: incidentsRouter,
  economy: economyRouter,
  ops: opsRouter,
  lab: labRouter,
  ledger: ledgerRouter,
  fleet: fleetRouter,
  keys: keysRouter,
  webhooks: webhooksRouter,
});

declare module "../ui/api" {
  interface Register {
    router: typeof appRouter;
  }
}
