// The door to the simulation: whatever a caller sent becomes a valid command or a rejection.
import { z } from "zod";
import { type Refusal, refuse } from "./results.ts";
import {
  COMMAND_TYPES,
  type Command,
  commandSchema,
  idSchema,
  isStaffCommand,
  isStaffType,
  LIST_FIELDS,
  MAX_LIST_LENGTH,
  staffFields,
} from "./schemas.ts";

/** Which token a command came with. */
export type Caller = "game" | "staff";

/** As much of a staff command as its audit row needs. */
export interface StaffAttempt {
  type: `staff.${string}`;
  actor?: string;
  reason?: string;
  ticket?: string;
  approvedBy?: string;
  playerId?: string;
  deathId?: string;
  gravestoneId?: string;
  dryRun?: boolean;
}

/** A command that never ran. It still goes through the tick, where a staff member's attempt is audited. */
export interface Rejection {
  type: "rejected";
  refusal: Refusal;
  /** The command's type, if it was one that we know. */
  commandType?: Command["type"];
  attempt?: StaffAttempt;
}

export type Input = Command | Rejection;

const MAX_MESSAGE_LENGTH = 300;

/** Several times faster on valid commands. Made on first use, since that takes a noticeable moment. */
let compiledSchema: typeof commandSchema | undefined;

export function admit(raw: unknown, caller: Caller): Input {
  compiledSchema ??= z.compile(commandSchema);
  const parsed = compiledSchema.safeParse(isObject(raw) ? withListsCut(raw) : raw, { error: nameOneUnknownField });
  if (!parsed.success) return invalid(raw, parsed.error.issues.slice(0, 3).map(describeIssue).join("; "));
  if (caller === "game" && isStaffCommand(parsed.data)) {
    return reject(parsed.data, refuse("forbidden", "Staff commands need the staff token"));
  }
  return parsed.data;
}

export function reject(command: Command, refusal: Refusal): Rejection {
  return { type: "rejected", refusal, commandType: command.type, ...(isStaffCommand(command) && { attempt: command }) };
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * Ends each list at the entry that dooms it, which leaves a valid command as it is. The schema would otherwise
 * describe every bad entry, and one request can hold hundreds of thousands.
 */
function withListsCut(raw: Record<string, unknown>): Record<string, unknown> {
  let cut = raw;
  for (const [field, entrySchema] of LIST_FIELDS) {
    const list = raw[field];
    if (!Array.isArray(list)) continue;
    const last = list.findIndex((entry, index) => index === MAX_LIST_LENGTH || !z.validate(entrySchema, entry));
    if (last >= 0) cut = { ...cut, [field]: list.slice(0, last + 1) };
  }
  return cut;
}

const nameOneUnknownField: z.core.$ZodErrorMap = (issue) =>
  issue.code === "unrecognized_keys" ? `unknown field ${JSON.stringify(issue.keys[0])}` : undefined;

function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_union") return "type: not a known command";
  return `${issue.path.join(".") || "command"}: ${issue.message}`;
}

const ifValid = <T>(schema: z.ZodType<T>) => schema.optional().catch(undefined);
const readableParts = z.object({
  actor: ifValid(staffFields.actor),
  reason: ifValid(staffFields.reason),
  playerId: ifValid(idSchema),
  deathId: ifValid(idSchema),
  gravestoneId: ifValid(idSchema),
  dryRun: ifValid(z.boolean()),
});

function invalid(raw: unknown, message: string): Rejection {
  // The message may quote an unknown field's name, which is any text at all.
  const refusal = refuse("invalid_command", message.slice(0, MAX_MESSAGE_LENGTH).replace(/\p{Surrogate}/gu, "\ufffd"));
  const commandType = isObject(raw) ? COMMAND_TYPES.find((type) => type === raw.type) : undefined;
  if (commandType === undefined) return { type: "rejected", refusal };
  if (!isStaffType(commandType)) return { type: "rejected", refusal, commandType };
  return { type: "rejected", refusal, commandType, attempt: { type: commandType, ...readableParts.parse(raw) } };
}
