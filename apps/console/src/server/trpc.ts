import type { WorldReader } from "@sexton/reader";
import { initTRPC, type TRPCQueryProcedure } from "@trpc/server";
import type { FleetContext } from "./context";
import { blameVersion, errorDetails, translateError } from "./errors";
import { admit, enterWorld, followOwnErasures, requireEveryWorld } from "./guards";
import type { Permission } from "./permissions";
import { failingFast } from "./pulse";

const t = initTRPC.context<FleetContext>().create({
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

/** Checks the member. A query's readers fail fast, since pages poll and a browser has few connections to spare. */
function memberProcedure(permission: Permission) {
  return publicProcedure.use(({ ctx, path, type, next }) => {
    const admitted = admit(ctx, permission, path);
    return next({
      ctx: { ...admitted, worlds: type === "query" ? admitted.worlds.map(failingFast) : admitted.worlds },
    });
  });
}

/** A procedure about the world that the request names, for those who have the permission there. */
export function procedure(permission: Permission) {
  return memberProcedure(permission).use(async ({ ctx, path, next }) => {
    const entered = await enterWorld(ctx, path);
    const result = await next({ ctx: entered });
    if (!result.ok && result.error.code === "INTERNAL_SERVER_ERROR") await blameVersion(entered, result.error);
    return result;
  });
}

/** A procedure about no one world. It must keep to `ctx.worlds`, which are those that the member may see. */
export function fleetProcedure(permission: Permission) {
  return memberProcedure(permission).use(async ({ ctx, next }) => {
    await followOwnErasures(ctx);
    return next();
  });
}

/** A procedure that sees or changes every world, and so is refused to a member who is limited to some. */
export function wholeFleetProcedure(permission: Permission) {
  return fleetProcedure(permission).use(({ ctx, path, next }) => {
    requireEveryWorld(ctx, path);
    return next();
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
