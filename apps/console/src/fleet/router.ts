import { z } from "zod";
import { notFound } from "../server/errors";
import { worldOf } from "../server/guards";
import type { Permission } from "../server/permissions";
import { reasonSchema } from "../server/staff-command";
import { fleetProcedure, router, wholeFleetProcedure } from "../server/trpc";
import { askCallBack } from "./call-backs";
import { conflict, mend, settle, viewCheck } from "./check/actions";
import { findingsOf, runOrJoinCheck } from "./findings";
import { readWorldHealth } from "./health";
import { listDeaths, listHops, readWhereabouts } from "./player/read";

const id = z.string().min(1).max(256);
const ofPlayer = z.object({ playerId: id, cursor: z.string().max(8192).optional() });
const ofHop = z.object({ playerId: id, home: id, hop: z.int().min(0), reason: reasonSchema });

/** With one folder to go by, a check would take every character that has left for lost. */
const checkProcedure = (permission: Permission) =>
  wholeFleetProcedure(permission).use(({ ctx, next }) =>
    ctx.hasWorldsFile ? next() : notFound("The fleet check needs a console that was started with --worlds."),
  );

export const fleetRouter = router({
  health: fleetProcedure("read")
    .input(z.object({ worldId: id }))
    .query(({ ctx, path, input }) => readWorldHealth(worldOf(ctx, input.worldId, path))),

  whereabouts: fleetProcedure("read")
    .input(z.object({ playerId: id }))
    .query(({ ctx, input }) => readWhereabouts(ctx, input.playerId)),
  hops: fleetProcedure("read")
    .input(ofPlayer)
    .query(({ ctx, input }) => listHops(ctx.worlds, input)),
  deaths: fleetProcedure("read")
    .input(ofPlayer)
    .query(({ ctx, input }) => listDeaths(ctx.worlds, input)),

  callBack: wholeFleetProcedure("callBack")
    .input(ofHop.extend({ fromWorld: id, toWorld: id, confirmNoSuchWorld: z.boolean().default(false) }))
    .mutation(async ({ ctx, input: { fromWorld, confirmNoSuchWorld, ...hop } }) => {
      const asked = { ...hop, worldId: worldOf(ctx, fromWorld).id, actor: ctx.member.name, askedAtMs: Date.now() };
      const result = await askCallBack(ctx, asked, confirmNoSuchWorld);
      return result.outcome === "called_back" || result.outcome === "waiting" ? result : conflict(result.message);
    }),

  /** Null until the first has ended. */
  lastCheck: checkProcedure("read").query(({ ctx }) => {
    const { latest } = findingsOf(ctx);
    return latest ? viewCheck(latest) : null;
  }),
  check: checkProcedure("read").mutation(async ({ ctx }) => viewCheck(await runOrJoinCheck(ctx))),
  mend: checkProcedure("mendFleet")
    .input(z.object({ stakes: z.string(), reason: reasonSchema }))
    .mutation(({ ctx, input }) => mend(ctx, input)),
  settleTie: checkProcedure("mendFleet")
    .input(ofHop.extend({ keepWorld: id }))
    .mutation(({ ctx, input }) => settle(ctx, input)),
});
