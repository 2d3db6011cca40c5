import type { Questions } from "@sexton/reader";
import { z } from "zod";
import { worldOf } from "../server/guards";
import { procedure, relay, router } from "../server/trpc";
import { traceAcrossWorlds } from "./trace/across-worlds";

/** The reader validates all but `origin`. */
const traceInput = z.custom<Questions["ledger"]["trace"]>().and(z.object({ origin: z.string().optional() }));

export const ledgerRouter = router({
  transactions: relay("read", (reader) => reader.ledger.transactions),
  transaction: relay("read", (reader) => reader.ledger.transaction),
  crossing: relay("read", (reader) => reader.ledger.crossing),
  unit: relay("read", (reader) => reader.ledger.unit),
  unitLife: relay("read", (reader) => reader.ledger.unitLife),

  /** It starts in `origin`, if that is not the page's world, where items can be taken back. */
  trace: procedure("read")
    .input(traceInput)
    .query(async ({ ctx, path, input: { origin = ctx.worldId, ...start } }) => {
      const trace = await traceAcrossWorlds(ctx.worlds, worldOf(ctx, origin, path), start);
      const playerIds = trace.victim && origin !== ctx.worldId ? [trace.victim.playerId] : [];
      const victims = playerIds.length > 0 ? await ctx.reader.hops.standing({ playerIds }) : [];
      // Items can be returned only to someone whom this world knows.
      return { ...trace, worldId: ctx.worldId, knowsVictim: victims.every(({ player }) => player !== null) };
    }),
});
