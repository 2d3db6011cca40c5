import { EXPORT_SECTIONS, readErasures, readExportHead, readExportPage } from "@sexton/db/personal";
import { z } from "zod";
import { notFound, question, router } from "./question.ts";

export const personalRouter = router({
  /** Oldest first. */
  erasures: question(z.object({ afterId: z.int() }), ({ db }, { afterId }) =>
    readErasures(db).all.filter(({ id }) => id > afterId),
  ),

  exportHead: question(
    z.object({ playerId: z.string() }),
    ({ db }, { playerId }) =>
      readExportHead(db, playerId) ??
      notFound(`No player has the id ${JSON.stringify(playerId)}. The console shows it beside their name.`),
  ),

  exportPage: question(
    z.object({ section: z.enum(EXPORT_SECTIONS), playerId: z.string(), after: z.int(), lastTick: z.int() }),
    ({ db }, { section, ...place }) => readExportPage(db, section, place),
  ),
});
