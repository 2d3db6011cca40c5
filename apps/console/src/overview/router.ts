import { readCensus } from "@sexton/db";
import { listAuditLog } from "@sexton/db/audit-log";
import { listGravestones, listLatestDeaths } from "@sexton/db/live";
import { viewDeath, viewGravestone } from "../live/views";
import { procedure, router } from "../server/trpc";
import { readWorld } from "../server/world";

const ROWS = 6;

export const overviewRouter = router({
  summary: procedure("read").query(({ ctx }) =>
    readWorld(ctx, (world) => ({
      census: readCensus(world.db),
      maxGroundItems: world.catalog.rules.maxGroundItems,
      deaths: listLatestDeaths(world.db, ROWS).map((death) => viewDeath(world, death)),
      gravestones: listGravestones(world.db, {}, ROWS).rows.map((gravestone) => viewGravestone(world, gravestone)),
      staffActions: listAuditLog({ world: world.db }, { staffOnly: true }, ROWS).rows,
    })),
  ),
});
