import { addFirstAdmin, newMemberSchema, passwordSchema } from "@sexton/staff";
import { z } from "zod";
import { fleetProcedure, publicProcedure, router } from "../server/trpc";

const typedPassword = z.string().min(1, "Give your password.").max(1000);

export const sessionRouter = router({
  signIn: publicProcedure
    .input(z.object({ email: z.string().trim().min(1, "Give your email.").max(254), password: typedPassword }))
    .mutation(async ({ ctx, input }) =>
      ctx.setCookies(await ctx.auth.signIn(input.email, input.password, ctx.visitor)),
    ),

  setUp: publicProcedure
    .input(newMemberSchema.omit({ role: true }).extend({ token: z.string() }))
    .mutation(async ({ ctx, input: { token, ...admin } }) => {
      await addFirstAdmin(ctx.staffDb, token, admin);
      ctx.setCookies(await ctx.auth.signIn(admin.email, admin.password, ctx.visitor));
    }),

  signOut: fleetProcedure("read").mutation(async ({ ctx }) =>
    ctx.setCookies(await ctx.auth.signOut(ctx.session, ctx.visitor)),
  ),

  changePassword: fleetProcedure("read")
    .input(z.object({ current: typedPassword, password: passwordSchema }))
    .mutation(({ ctx, input }) => ctx.auth.changePassword(ctx.session, input, ctx.visitor)),
});
