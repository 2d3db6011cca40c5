import { procedure, router } from "../server/trpc";
import { readStatus } from "./read-status";

export const worldRouter = router({
  status: procedure("read").query(({ ctx }) => readStatus(ctx.member, ctx.worldFile)),
  /** Smallest first. */
  areas: procedure("read").query(({ ctx }) => ctx.world().catalog.areas),
});
