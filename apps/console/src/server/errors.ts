import { SextonError } from "@sexton/client";
import type { Refusal } from "@sexton/protocol";
import { plainMessage, UserError } from "@sexton/protocol";
import { VERSION } from "@sexton/reader/wire";
import { FieldError, storageProblem } from "@sexton/staff";
import { TooManyAttempts } from "@sexton/staff/sign-in";
import { TRPCError } from "@trpc/server";
import { ZodError } from "zod";
import type { Services } from "./services";

const EARLIER_ATTEMPT_ARRIVED =
  "Your earlier attempt did reach the worker, so this changed one was not run. Close this and check the result.";

/** The worker's answer that a command changed nothing. */
export class Refused extends Error {
  readonly code: Refusal["code"];

  constructor({ code, message }: Refusal) {
    super(code === "id_conflict" ? EARLIER_ATTEMPT_ARRIVED : message);
    this.code = code;
  }
}

/** `return row ?? notFound("There is no death d12.")` */
export function notFound(message: string): never {
  throw new TRPCError({ code: "NOT_FOUND", message });
}

function describeWorkerFailure(error: SextonError): string {
  if (error.mayHaveRun) {
    return "The worker didn't answer, so this may or may not have happened. It is safe to send again from here.";
  }
  if (error.code === "wrong_world") {
    return `This wasn't run, because the console is set to the wrong worker. ${error.message}. Check its --worker-url and --data, or its worlds file.`;
  }
  if (error.code === "unknown_world") return `This can't be sent. ${error.message}.`;
  if (error.status === undefined) return "This can't be sent, because the worker is down. Try again when it is back.";
  if (error.status === 401 || error.status === 403) {
    return "This can't be sent: the worker doesn't accept the console's staff token.";
  }
  return `This can't be sent. The worker says: ${error.message}`;
}

/** Gives what a procedure threw its tRPC code, and a message fit to show. */
export function translateError(error: TRPCError): TRPCError {
  const { cause } = error;
  const as = (code: TRPCError["code"], message: string) => new TRPCError({ code, message, cause });
  if (cause instanceof Refused) return as("CONFLICT", cause.message);
  if (cause instanceof SextonError) return as("SERVICE_UNAVAILABLE", describeWorkerFailure(cause));
  if (cause instanceof TooManyAttempts) return as("TOO_MANY_REQUESTS", cause.message);
  if (cause instanceof UserError) return as("BAD_REQUEST", cause.message);
  if (cause instanceof ZodError && error.code === "BAD_REQUEST") {
    const problems = Object.entries(fieldErrors(cause)).map(([field, message]) => `${field || "input"}: ${message}`);
    return as("BAD_REQUEST", problems.join(" "));
  }
  if (error.code !== "INTERNAL_SERVER_ERROR") return error;
  const problem = storageProblem(cause);
  return as(
    error.code,
    problem ? `The console can't use its data: ${problem}.` : "The console hit a fault. Its log has the details.",
  );
}

/** Another release's answer may lack what a procedure expects. Throws an error that says so, if the releases differ. */
export async function blameVersion({ worldId, reader }: Services, { cause }: TRPCError): Promise<void> {
  if (!(cause instanceof TypeError)) return;
  const version = await reader.world.version().catch(() => VERSION);
  if (version === VERSION) return;
  const versions = `Its reader runs Sexton ${version}, and the console runs Sexton ${VERSION}.`;
  const message = `The answer of the world ${worldId} can't be used. ${versions}`;
  throw new TRPCError({ code: "SERVICE_UNAVAILABLE", message, cause });
}

function fieldErrors(cause: unknown): Record<string, string> {
  if (cause instanceof FieldError) return { [cause.field]: cause.message };
  if (!(cause instanceof ZodError)) return {};
  // Reversed, so that a field's first problem is the one that is kept.
  return Object.fromEntries(cause.issues.toReversed().map((issue) => [issue.path.join("."), plainMessage(issue)]));
}

/** What the browser learns of an error besides its message. */
export function errorDetails({ code, cause }: TRPCError) {
  return {
    code,
    fieldErrors: code === "BAD_REQUEST" ? fieldErrors(cause) : {},
    refusalCode: cause instanceof Refused ? cause.code : undefined,
  };
}
