import {
  addMember,
  generatePassword,
  listMembers,
  newMemberSchema,
  ROLES,
  setDisabled,
  setPassword,
  setRole,
} from "@sexton/staff";
import { z } from "zod";
import { reasonSchema } from "../server/staff-command";
import { fleetProcedure, router } from "../server/trpc";

const admin = fleetProcedure("manageStaff");
const change = z.object({ email: z.string(), reason: reasonSchema });

export const staffRouter = router({
  members: admin.query(({ ctx }) => listMembers(ctx.staffDb)),

  add: admin
    .input(newMemberSchema.omit({ password: true }).extend({ reason: reasonSchema }))
    .mutation(async ({ ctx, input: { reason, ...member } }) => {
      const password = generatePassword();
      await addMember(ctx.staffDb, { ...member, password }, { actor: ctx.member.name, reason });
      return { email: member.email, password };
    }),

  setRole: admin
    .input(change.extend({ role: z.enum(ROLES) }))
    .mutation(({ ctx, input: { email, role, reason } }) =>
      setRole(ctx.staffDb, email, role, { actor: ctx.member.name, reason }),
    ),

  setDisabled: admin
    .input(change.extend({ disabled: z.boolean() }))
    .mutation(({ ctx, input: { email, disabled, reason } }) =>
      setDisabled(ctx.staffDb, email, disabled, { actor: ctx.member.name, reason }),
    ),

  resetPassword: admin.input(change).mutation(async ({ ctx, input: { email, reason } }) => {
    const password = generatePassword();
    await setPassword(ctx.staffDb, { email, password }, { actor: ctx.member.name, reason });
    return { email, password };
  }),
});
