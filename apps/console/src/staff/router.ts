import {
  addMember,
  FieldError,
  findMember,
  generatePassword,
  listMembers,
  newMemberSchema,
  ROLES,
  setDisabled,
  setPassword,
  setRole,
  setWorlds,
  type Worlds,
  worldsSchema,
} from "@sexton/staff";
import { z } from "zod";
import { type MemberContext, requireWorlds } from "../server/guards";
import { covers } from "../server/permissions";
import { reasonSchema } from "../server/staff-command";
import { fleetProcedure, router } from "../server/trpc";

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
    const password = generatePassword();
    await setPassword(ctx.staffDb, { email, password }, ctx.by);
    return { email, password };
  }),
});
