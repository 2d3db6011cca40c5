// A command that hit a bug is replaced, in its tick's input, by a rejection that remembers it. So the log replays.

import { type Command, isStaffCommand, type Result, refuse } from "@sexton/protocol";
import { audit } from "../audit/audit.ts";
import { withStaffAudit } from "../audit/staff-audit.ts";
import { withoutSealed } from "../hops/address.ts";
import type { World } from "../world/world.ts";
import type { Breakage, Input, Rejection } from "./validate.ts";

const MAX_ERROR_LENGTH = 300;
const REFUSAL = refuse(
  "internal_error",
  "The command hit a bug in Sexton, and changed nothing. The audit log has the error",
);

/** The command that an input is answered as, and whose `id` it uses up. */
export function commandOf(input: Input): Command | undefined {
  return input.type === "rejected" ? input.broken?.command : input;
}

export function isBroken(input: Input): input is Rejection & { broken: Breakage } {
  return input.type === "rejected" && input.broken !== undefined;
}

export function asBroken(input: Input, error: unknown): Rejection {
  return {
    type: "rejected",
    refusal: REFUSAL,
    commandType: input.type === "rejected" ? input.commandType : input.type,
    broken: { command: commandOf(input), error: String(error).slice(0, MAX_ERROR_LENGTH) },
  };
}

export function answerBroken(world: World, { command, error }: Breakage, refusal: Result): Result {
  audit(world, {
    action: "COMMAND_BROKEN",
    success: false,
    failureReason: "internal_error",
    playerId: command && "playerId" in command ? command.playerId : undefined,
    deathId: command && "deathId" in command ? command.deathId : undefined,
    details: { command: command && withoutSealed(command), error },
  });
  return command && isStaffCommand(command) ? withStaffAudit(world, command, () => refusal) : refusal;
}
