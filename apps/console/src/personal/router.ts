import { idSchema } from "@sexton/protocol";
import { followErasures } from "../server/erasures";
import { sendStaffCommand, ticketedInput } from "../server/staff-command";
import { procedure, router } from "../server/trpc";

export const personalRouter = router({
  erase: procedure("erasePlayer")
    .input(ticketedInput.extend({ playerId: idSchema }))
    .mutation(async ({ ctx, input }) => {
      await sendStaffCommand(ctx, "staff.erasePlayer", input);
      await followErasures(ctx);
    }),
});
