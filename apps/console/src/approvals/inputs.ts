import { z } from "zod";
import { actionInput } from "../server/staff-command";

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
