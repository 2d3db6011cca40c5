// The door to the simulation: whatever a caller sent becomes a valid command or a rejection.

import {
  COMMAND_TYPES,
  type Command,
  commandSchema,
  idSchema,
  importedEntrySchema,
  isStaffCommand,
  isStaffType,
  LIST_FIELDS,
  MAX_CONTAINER_SLOTS,
  MAX_CONTAINERS,
  MAX_LIST_LENGTH,
  needsStaffToken,
  type Refusal,
  refuse,
  staffFields,
} from "@sexton/protocol";
import { z } from "zod";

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
  toPlayerId?: string;
  dryRun?: boolean;
}

/** A command that never ran. It still goes through the tick, where a staff member's attempt is audited. */
export interface Rejection {
  type: "rejected";
  refusal: Refusal;
  /** The command's type, if it was one that we know. */
  commandType?: Command["type"];
  attempt?: StaffAttempt;
  broken?: Breakage;
}

/** The bug that a command hit, in a run of its tick that was thrown away. */
export interface Breakage {
  /** Absent if it had already been rejected for another reason. */
  command?: Command;
  error: string;
}

export type Input = Command | Rejection;

const MAX_MESSAGE_LENGTH = 300;
const MAX_NAME_QUOTED = 40;

/** Several times faster on valid commands. Made on first use, since that takes a noticeable moment. */
let compiledSchema: typeof commandSchema | undefined;

export function validateCommand(raw: unknown, caller: Caller): Input {
  compiledSchema ??= z.compile(commandSchema);
  const problem = isObject(raw) && raw.type === "player.import" ? problemOfContainers(raw.containers) : undefined;
  if (problem) return invalid(raw, problem);
  const parsed = compiledSchema.safeParse(isObject(raw) ? withListsCut(raw) : raw, { error: nameOneUnknownField });
  if (!parsed.success) return invalid(raw, parsed.error.issues.slice(0, 3).map(describeIssue).join("; "));
  if (caller === "game" && needsStaffToken(parsed.data.type)) {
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
  const changes: Record<string, unknown> = {};
  for (const [field, entrySchema] of LIST_FIELDS) {
    const list = raw[field];
    if (Array.isArray(list)) changes[field] = cut(list, entrySchema, MAX_LIST_LENGTH);
  }
  if (raw.type === "player.import" && isObject(raw.containers)) {
    changes.containers = Object.fromEntries(
      Object.entries(raw.containers).map(([name, list]) => [
        name,
        Array.isArray(list) ? cut(list, importedEntrySchema, MAX_CONTAINER_SLOTS) : list,
      ]),
    );
  }
  return Object.keys(changes).length > 0 ? { ...raw, ...changes } : raw;
}

function cut(list: unknown[], entrySchema: z.ZodType, maxLength: number): unknown[] {
  const last = list.findIndex((entry, index) => index === maxLength || !z.validate(entrySchema, entry));
  return last < 0 ? list : list.slice(0, last + 1);
}

function problemOfContainers(containers: unknown): string | undefined {
  if (!isObject(containers)) return undefined;
  if (Object.keys(containers).length > MAX_CONTAINERS) return `containers: there may be at most ${MAX_CONTAINERS}`;
  // The schema would drop this one, and its items, without a word.
  return Object.hasOwn(containers, "__proto__") ? 'containers: none can be named "__proto__"' : undefined;
}

const nameOneUnknownField: z.core.$ZodErrorMap = (issue) =>
  issue.code === "unrecognized_keys" ? `unknown field ${JSON.stringify(issue.keys[0])}` : undefined;

function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_union") return "type: not a known command";
  // A container's name may be any text, and must not crowd out the cause.
  const path = issue.path.map((part) => String(part).slice(0, MAX_NAME_QUOTED));
  return `${path.join(".") || "command"}: ${issue.message}`;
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
