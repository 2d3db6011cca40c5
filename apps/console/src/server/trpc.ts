import type { WorldReader } from "@sexton/reader";
import { appendStaffAudit } from "@sexton/staff";
import { initTRPC, TRPCError, type TRPCQueryProcedure } from "@trpc/server";
import type { Context } from "./context";
import { followErasures } from "./erasures";
import { errorDetails, translateError } from "./errors";
import { can, PERMISSIONS, type Permission } from "./permissions";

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

/** Throws unless a member who has the permission is signed in. Refusals are audited, under `path`. */
export function requireMember({ session, staffDb }: Context, permission: Permission, path: string) {
  if (!session) throw new TRPCError({ code: "UNAUTHORIZED", message: "Sign in to go on." });
  const { member } = session;
  if (!can(member.role, permission)) {
    const details = { procedure: path, role: member.role };
    appendStaffAudit(staffDb, { action: "auth.refuse", actor: member.name, failureReason: "forbidden", details });
    const message = `This needs the ${PERMISSIONS[permission].join(" or ")} role, and yours is ${member.role}.`;
    throw new TRPCError({ code: "FORBIDDEN", message });
  }
  return { session, member };
}

/** A procedure for those who have the permission, with `ctx.member` as its actor. */
export function procedure(permission: Permission) {
  return publicProcedure.use(async ({ ctx, path, next }) => {
    const signedIn = requireMember(ctx, permission, path);
    await followErasures(ctx);
    return next({ ctx: signedIn });
  });
}

/** Passes one of the reader's questions on to those who have the permission. The reader validates the input. */
export function relay<Input, Answer>(
  permission: Permission,
  pick: (reader: WorldReader) => (input: Input) => Promise<Answer>,
) {
  const relayed = procedure(permission)
    .input((input) => input)
    .query(({ ctx, input }): Promise<unknown> => pick(ctx.reader)(input as Input));
  // tRPC's conditional types can't be worked out while the input is generic.
  return relayed as TRPCQueryProcedure<{ input: Input; output: Answer; meta: object }>;
}
