import { idSchema } from "@sexton/protocol";
import { msToTicks } from "@sexton/sim";
import { z } from "zod";
import { actionInput, sendStaffCommand } from "../server/staff-command";
import { procedure, relay, router } from "../server/trpc";

const MINUTES = "Give a whole number of minutes, from 1 to 10,080 (a week).";

export const liveRouter = router({
  locks: relay("read", (reader) => reader.live.locks),
  lock: relay("read", (reader) => reader.live.lock),
  gravestones: relay("read", (reader) => reader.live.gravestones),
  gravestone: relay("read", (reader) => reader.live.gravestone),
  piles: relay("read", (reader) => reader.live.piles),
  pile: relay("read", (reader) => reader.live.pile),
  pileHistory: relay("read", (reader) => reader.live.pileHistory),
  nodes: relay("read", (reader) => reader.live.nodes),
  resourceKinds: relay("read", (reader) => reader.live.resourceKinds),

  forceRespawn: procedure("forceRespawn")
    .input(actionInput.extend({ playerId: idSchema, deathId: idSchema.optional() }))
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
    .input(actionInput.extend({ playerId: idSchema, opponentId: idSchema.optional() }))
    .mutation(({ ctx, input }) => sendStaffCommand(ctx, "staff.endDuel", input)),

  respawnResource: procedure("respawnResource")
    .input(actionInput.extend({ nodeId: idSchema, depletedAtTick: z.int().optional() }))
    .mutation(({ ctx, input }) => sendStaffCommand(ctx, "staff.respawnResource", input)),
});
