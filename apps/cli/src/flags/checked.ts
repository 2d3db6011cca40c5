import { UserError } from "@sexton/protocol";
import type { z } from "zod";

export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new UserError(parsed.error.issues.map((issue) => issue.message).join(" "));
  return parsed.data;
}

/** Lists as people type them, with commas or spaces. */
export const splitIds = (lists: string[]) => lists.flatMap((list) => list.split(/[\s,]+/)).filter(Boolean);
