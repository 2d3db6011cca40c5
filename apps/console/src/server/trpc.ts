import { appendStaffAudit } from "@sexton/db/staff";
import { initTRPC, TRPCError } from "@trpc/server";
import { can, PERMISSIONS, type Permission } from "../access/permissions";
import type { Context } from "./context";
import { errorDetails, translateError } from "./errors";

const t = initTRPC.context<Context>().create({
  errorFormatter: ({ shape, error }) => ({
    ...shape,
    data: { httpStatus: shape.data.httpStatus, ...errorDetails(error) },
  }),
});

export const router = t.router;

/** Needs no sign-in. Only for the ways of getting one. */
export const publicProcedure = t.procedure.use(async ({ next }) => {
  const result = await next();
  if (!result.ok) throw translateError(result.error);
  return result;
});

/** A procedure for those who have the permission, with `ctx.member` as its actor. Refusals are audited. */
export function procedure(permission: Permission) {
  return publicProcedure.use(({ ctx: { session, staffDb }, path, next }) => {
    if (!session) throw new TRPCError({ code: "UNAUTHORIZED", message: "Sign in to go on." });
    const { member } = session;
    if (!can(member.role, permission)) {
      const details = { procedure: path, role: member.role };
      appendStaffAudit(staffDb, { action: "auth.refuse", actor: member.name, failureReason: "forbidden", details });
      const message = `This needs the ${PERMISSIONS[permission].join(" or ")} role, and yours is ${member.role}.`;
      throw new TRPCError({ code: "FORBIDDEN", message });
    }
    return next({ ctx: { session, member } });
  });
}
