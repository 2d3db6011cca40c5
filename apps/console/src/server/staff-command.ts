import type { SextonClient } from "@sexton/client";
import type { CommandOf, Refusal, StaffCommand, Success } from "@sexton/protocol";
import { z } from "zod";
import { Refused } from "./errors";

export const reasonSchema = z.string().trim().min(1, "Give a reason.").max(2000, "Keep it within 2,000 characters.");

/** What an `ActionDialog` sends. Extend it with the action's own fields. */
export const actionInput = z.object({ commandId: z.uuid(), reason: reasonSchema });

/** An action with the ticket that it answers, if there is one. */
export const ticketedInput = actionInput.extend({
  ticket: z
    .string()
    .trim()
    .max(200, "Keep it within 200 characters.")
    .transform((ticket) => ticket || undefined)
    .optional(),
});

/** The number of a request or an incident, which a page has as text. */
export const serialSchema = z.coerce.number<string | number>("Give a number.").int().min(0);

const isRefusal = (result: { ok: boolean }): result is Refusal => !result.ok;

/**
 * The one way in which the console changes the world. The actor is always the member, whatever the fields say.
 * It throws `Refused`, or a `SextonError` when there is no answer; tRPC turns both into messages.
 */
export async function sendStaffCommand<Type extends StaffCommand["type"]>(
  { worker, member }: { worker: SextonClient; member: { name: string } },
  type: Type,
  { commandId, ...fields }: Omit<CommandOf<Type>, "type" | "id" | "actor"> & { commandId?: string },
): Promise<Success<Type>> {
  const command: object = { ...fields, type, id: commandId, actor: member.name };
  // TypeScript can't see that putting back the fields taken from a generic command makes that command.
  const result = await worker.send<Type>(command as CommandOf<Type> & { type: Type });
  if (isRefusal(result)) throw new Refused(result);
  return result;
}
