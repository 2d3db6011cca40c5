import { listGravestones, listNodes, listPiles, readPlayerName } from "@sexton/db/live";
import { z } from "zod";
import { procedure, router } from "../server/trpc";
import { readWorld } from "../server/world";

/** Of each kind. More would be neither readable nor quick to draw. */
const MOST_MARKERS = 500;

export const mapRouter = router({
  markers: procedure("read")
    .input(z.object({ minX: z.number(), maxX: z.number(), minZ: z.number(), maxZ: z.number() }))
    .query(({ ctx, input: bounds }) =>
      readWorld(ctx, ({ db, catalog }) => {
        const gravestones = listGravestones(db, { bounds }, MOST_MARKERS);
        const piles = listPiles(db, { bounds }, MOST_MARKERS);
        const nodes = listNodes(db, { bounds }, MOST_MARKERS);
        return {
          gravestones: {
            more: gravestones.nextCursor !== null,
            rows: gravestones.rows.map(({ gravestoneId, playerId, position }) => ({
              gravestoneId,
              position,
              playerName: readPlayerName(db, playerId),
            })),
          },
          piles: { more: piles.nextCursor !== null, rows: piles.rows },
          nodes: {
            more: nodes.nextCursor !== null,
            rows: nodes.rows.map(({ nodeId, resourceId, position, respawnTick }) => ({
              nodeId,
              position,
              name: catalog.resources.get(resourceId)?.name ?? resourceId,
              depleted: respawnTick !== null,
            })),
          },
        };
      }),
    ),
});
