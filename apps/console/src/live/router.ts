import { idSchema, msToTicks } from "@sexton/sim";
import { z } from "zod";
import { actionInput, sendStaffCommand } from "../server/staff-command";
import { procedure, router } from "../server/trpc";

const MINUTES = "Give a whole number of minutes, from 1 to 10,080 (a week).";

export const liveRouter = router({
  forceRespawn: procedure("forceRespawn")
    .input(actionInput.extend({ playerId: idSchema }))
    .mutation(({ ctx, input }) => sendStaffCommand(ctx, "staff.forceRespawn", input)),

  clearLock: procedure("clearLock")
    .input(actionInput.extend({ deathId: idSchema }))
    .mutation(({ ctx, input }) => sendStaffCommand(ctx, "staff.clearLock", input)),

  extendGravestone: procedure("extendGravestone")
    .input(actionInput.extend({ gravestoneId: idSchema, minutes: z.int(MINUTES).min(1, MINUTES).max(10_080, MINUTES) }))
    .mutation(({ ctx, input: { minutes, ...input } }) =>
      sendStaffCommand(ctx, "staff.extendGravestone", { ...input, ticks: msToTicks(minutes * 60_000) }),
    ),

  endDuel: procedure("endDuel")
    .input(actionInput.extend({ playerId: idSchema }))
    .mutation(({ ctx, input }) => sendStaffCommand(ctx, "staff.endDuel", input)),

  respawnResource: procedure("respawnResource")
    .input(actionInput.extend({ nodeId: idSchema }))
    .mutation(({ ctx, input }) => sendStaffCommand(ctx, "staff.respawnResource", input)),
});
