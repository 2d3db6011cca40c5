import { idSchema } from "@sexton/protocol";
import { listPendingErasures } from "@sexton/staff/personal";
import { z } from "zod";
import { followErasures } from "../server/erasures";
import { sendStaffCommand, ticketedInput } from "../server/staff-command";
import { fleetProcedure, procedure, router } from "../server/trpc";
import { eraseEverywhere } from "./erasing";

export const personalRouter = router({
  erase: procedure("erasePlayer")
    .input(ticketedInput.extend({ playerId: idSchema }))
    .mutation(async ({ ctx, input }) => {
      if (ctx.hasWorldsFile) return eraseEverywhere(ctx, input);
      // With one world there is nothing to keep in step, so a failure is told at once, and nothing goes out later.
      await sendStaffCommand(ctx, "staff.erasePlayer", input);
      await followErasures(ctx);
      return { pending: [] };
    }),

  pendingErasures: fleetProcedure("read")
    .input(z.object({ playerId: idSchema.optional() }))
    .query(({ ctx, input }) =>
      listPendingErasures(ctx.staffDb, ctx.member.worlds)
        .filter(({ playerId }) => playerId === (input.playerId ?? playerId))
        .map(({ id, worldId, playerId, orderedBy, orderedAtMs, problem }) => {
          const isListed = ctx.worlds.some((world) => world.id === worldId);
          const why = isListed ? (problem ?? "It hasn't answered yet.") : "It is not in the worlds file.";
          return { id, worldId, playerId, orderedBy, orderedAtMs, why };
        }),
    ),
});
