import { UserError } from "@sexton/protocol";
import { initTRPC, TRPCError, type TRPCQueryProcedure } from "@trpc/server";
import { ZodError, type z } from "zod";
import type { World, WorldFile } from "./world-file.ts";

const t = initTRPC.context<{ worldFile: WorldFile }>().create({
  // All that the other end of a connection needs to throw the same error again.
  errorFormatter: ({ shape, error: { code, cause } }) => ({
    ...shape,
    data: {
      code,
      httpStatus: shape.data.httpStatus,
      issues: code === "BAD_REQUEST" && cause instanceof ZodError ? cause.issues : undefined,
      forUser: cause instanceof UserError,
      unknownQuestion: code === "NOT_FOUND" && shape.message.startsWith("No procedure found"),
    },
  }),
});

export const { router, procedure } = t;

/**
 * A question, answered from one tick. `answer` is synchronous, since it runs inside a read transaction, and what it
 * returns must be plain JSON, since it may cross HTTP.
 */
export function question<Schema extends z.ZodType, Answer>(
  schema: Schema,
  answer: (world: World, input: z.output<Schema>) => Answer,
) {
  const asked = procedure
    .input(schema as z.ZodType)
    .query(({ ctx, input }): unknown => ctx.worldFile.read((world) => answer(world, input as z.output<Schema>)));
  // tRPC's conditional types can't be worked out while the schema is generic.
  return asked as TRPCQueryProcedure<{ input: z.input<Schema>; output: Answer; meta: object }>;
}

/** `return row ?? notFound("There is no death d12.")` */
export function notFound(message: string): never {
  throw new TRPCError({ code: "NOT_FOUND", message });
}
