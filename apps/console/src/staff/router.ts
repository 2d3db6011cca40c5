import { UserError } from "@sexton/protocol";
import {
  addMember,
  FieldError,
  findMember,
  generatePassword,
  listMembers,
  newMemberSchema,
  ROLES,
  readSecondFactorRoles,
  resetSecondFactor,
  setDisabled,
  setPassword,
  setRole,
  setSecondFactorRoles,
  setWorlds,
  type Worlds,
  worldsSchema,
} from "@sexton/staff";
import { z } from "zod";
import { type MemberContext, requireWorlds } from "../server/guards";
import { covers } from "../server/permissions";
import { reasonSchema } from "../server/staff-command";
import { fleetProcedure, router, wholeFleetProcedure } from "../server/trpc";

const admin = fleetProcedure("manageStaff");

/** Whoever can reset an account's password has its access, so an admin changes only those within their own worlds. */
const change = admin.input(z.object({ email: z.string(), reason: reasonSchema })).use(({ ctx, input, path, next }) => {
  const account = findMember(ctx.staffDb, input.email);
  if (account) requireWorlds(ctx, account.worlds, path);
  return next({ ctx: { account, by: { actor: ctx.member.name, reason: input.reason } } });
});

/** An account may keep a world that has left the worlds file, but can't be given one. */
function checkGrant(context: MemberContext, worlds: Worlds, path: string, kept?: Worlds): void {
  requireWorlds(context, worlds, path);
  const unknown = worlds?.find(
    (worldId) => !kept?.includes(worldId) && !context.worlds.some(({ id }) => id === worldId),
  );
  if (unknown) throw new FieldError("worlds", `This console has no world named ${unknown}.`);
}

export const staffRouter = router({
  members: admin.query(({ ctx: { staffDb, member } }) =>
    listMembers(staffDb).filter(({ worlds }) => worlds?.some((id) => covers(member.worlds, [id])) ?? true),
  ),

  add: admin
    .input(newMemberSchema.omit({ password: true }).extend({ reason: reasonSchema }))
    .mutation(async ({ ctx, path, input: { reason, worlds = ctx.member.worlds, ...member } }) => {
      ctx.auth.requirePasswords();
      checkGrant(ctx, worlds, path, ctx.member.worlds);
      const password = generatePassword();
      await addMember(ctx.staffDb, { ...member, worlds, password }, { actor: ctx.member.name, reason });
      return { email: member.email, password };
    }),

  setRole: change
    .input(z.object({ role: z.enum(ROLES) }))
    .mutation(({ ctx, input: { email, role } }) => setRole(ctx.staffDb, email, role, ctx.by)),

  setWorlds: change.input(z.object({ worlds: worldsSchema })).mutation(({ ctx, path, input: { email, worlds } }) => {
    checkGrant(ctx, worlds, path, ctx.account?.worlds);
    setWorlds(ctx.staffDb, email, worlds, ctx.by);
  }),

  setDisabled: change
    .input(z.object({ disabled: z.boolean() }))
    .mutation(({ ctx, input: { email, disabled } }) => setDisabled(ctx.staffDb, email, disabled, ctx.by)),

  resetPassword: change.mutation(async ({ ctx, input: { email } }) => {
    ctx.auth.requirePasswords();
    if (ctx.account?.hasSingleSignOn && ctx.settings.oidc) {
      throw new UserError(`${ctx.account.name} uses single sign-on, and a password would outlast their groups.`);
    }
    const password = generatePassword();
    await setPassword(ctx.staffDb, { email, password }, ctx.by);
    return { email, password };
  }),

  resetSecondFactor: change.mutation(({ ctx, input: { email } }) => resetSecondFactor(ctx.staffDb, email, ctx.by)),

  signInRules: admin.query(({ ctx: { staffDb, settings } }) => ({
    passwordSignIn: settings.passwordSignIn,
    issuer: settings.oidc?.issuer ?? null,
    secondFactorRoles: readSecondFactorRoles(staffDb),
  })),

  requireSecondFactor: wholeFleetProcedure("manageStaff")
    .input(z.object({ roles: z.array(z.enum(ROLES)), reason: reasonSchema }))
    .mutation(({ ctx, input: { roles, reason } }) =>
      setSecondFactorRoles(ctx.staffDb, roles, { actor: ctx.member.name, reason }),
    ),
});
