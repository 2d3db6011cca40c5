import { UserError } from "@sexton/protocol";
import { addFirstAdmin, newMemberSchema, passwordSchema, readSecondFactorRoles } from "@sexton/staff";
import { endOtherSignIns, listSignIns } from "@sexton/staff/sign-in";
import { z } from "zod";
import { admit } from "../server/guards";
import { fleetProcedure, publicProcedure, router } from "../server/trpc";
import { destinationOf } from "./destination";

const typedPassword = z.string().min(1, "Give your password.").max(1000);
const typedCode = z.string().max(100, "That is too long for a code.");
const withPassword = z.object({ current: typedPassword });

/** A longer one wouldn't fit in the cookie that carries it. */
const MOST_DESTINATION_CHARACTERS = 400;

const signedIn = fleetProcedure("read");

/** Open also to someone who must add a second factor before anything else. */
const signedInOrEnrolling = publicProcedure.use(({ ctx, path, next }) =>
  next({ ctx: { session: ctx.enrolling ?? admit(ctx, "read", path).session } }),
);

export const sessionRouter = router({
  signIn: publicProcedure
    .input(
      z.object({
        email: z.string().trim().min(1, "Give your email.").max(254),
        password: typedPassword,
        code: typedCode.optional(),
      }),
    )
    .mutation(async ({ ctx, input }) =>
      ctx.setCookies(await ctx.auth.signIn(input.email, input.password, ctx.visitor, input.code)),
    ),

  signInByLink: publicProcedure
    .input(z.object({ token: z.string() }))
    .mutation(async ({ ctx, input }) => ctx.setCookies(await ctx.auth.signInByLink(input.token, ctx.visitor))),

  beginSingleSignOn: publicProcedure.input(z.object({ destination: z.string() })).mutation(async ({ ctx, input }) => {
    if (!ctx.auth.singleSignOn) throw new UserError("This console has no single sign-on.");
    const destination = destinationOf(input.destination);
    const fits = encodeURIComponent(destination).length <= MOST_DESTINATION_CHARACTERS;
    const { url, cookies } = await ctx.auth.singleSignOn.begin(fits ? destination : "/");
    ctx.setCookies(cookies);
    return url;
  }),

  setUp: publicProcedure
    .input(newMemberSchema.omit({ role: true }).extend({ token: z.string() }))
    .mutation(async ({ ctx, input: { token, ...admin } }) => {
      ctx.auth.requirePasswords();
      await addFirstAdmin(ctx.staffDb, token, admin);
      ctx.setCookies(await ctx.auth.signIn(admin.email, admin.password, ctx.visitor));
    }),

  signOut: signedInOrEnrolling.mutation(async ({ ctx }) =>
    ctx.setCookies(await ctx.auth.signOut(ctx.session, ctx.visitor)),
  ),

  account: signedIn.query(async ({ ctx: { auth, staffDb, settings, session, member } }) => ({
    usesPassword: member.hasPassword && settings.passwordSignIn,
    usesSingleSignOn: member.hasSingleSignOn && settings.oidc !== undefined,
    secondFactor: {
      isOn: member.hasSecondFactor,
      isRequired: readSecondFactorRoles(staffDb).includes(member.role),
      backupCodesLeft: await auth.secondFactor.backupCodesLeft(member),
    },
    signIns: listSignIns(staffDb, session),
  })),

  endOthers: signedIn
    .input(z.object({ id: z.string().optional() }))
    .mutation(({ ctx, input }) => endOtherSignIns(ctx.staffDb, ctx.session, input.id)),

  changePassword: signedIn
    .input(withPassword.extend({ password: passwordSchema }))
    .mutation(({ ctx, input }) => ctx.auth.changePassword(ctx.session, input, ctx.visitor)),

  beginSecondFactor: signedInOrEnrolling.input(withPassword).mutation(({ ctx, input }) => {
    ctx.auth.requirePasswords();
    return ctx.auth.secondFactor.begin(ctx.session, input.current, ctx.visitor);
  }),

  confirmSecondFactor: signedInOrEnrolling
    .input(z.object({ code: typedCode.trim().min(1, "Give the code that your app shows.") }))
    .mutation(async ({ ctx, input }) => {
      const { cookies, backupCodes } = await ctx.auth.secondFactor.confirm(ctx.session, input.code, ctx.visitor);
      ctx.setCookies(cookies);
      return backupCodes;
    }),

  removeSecondFactor: signedIn
    .input(withPassword)
    .mutation(({ ctx, input }) => ctx.auth.secondFactor.remove(ctx.session, input.current, ctx.visitor)),

  replaceBackupCodes: signedIn
    .input(withPassword)
    .mutation(({ ctx, input }) => ctx.auth.secondFactor.replaceBackupCodes(ctx.session, input.current, ctx.visitor)),
});
