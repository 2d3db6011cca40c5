import { z } from "zod";
import { procedure, question, router } from "./question.ts";
import { VERSION } from "./wire.ts";

export const worldRouter = router({
  /** The release of Sexton that answers. */
  version: procedure.query(() => VERSION),

  /** How far the world has got, or null until a worker has made it. */
  status: procedure.query(({ ctx: { worldFile } }) =>
    worldFile.exists
      ? worldFile.read(({ meta: { worldId, demo, tick, timeMs, catalogId } }) => ({
          worldId,
          demo,
          tick,
          timeMs,
          catalogId,
        }))
      : null,
  ),

  /** The areas come in the order in which they decide a spot's zone. */
  map: question(z.void(), ({ catalog }) => ({ areas: catalog.areas, worldBounds: catalog.rules.worldBounds })),
});
