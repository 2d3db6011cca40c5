// The one shape in which the help-desk API refuses.
import { z } from "@hono/zod-openapi";
import { plainMessage } from "@sexton/protocol";
import { FieldError } from "@sexton/staff";
import { getTRPCErrorFromUnknown, type TRPCError } from "@trpc/server";
import { HTTPException } from "hono/http-exception";
import { RequestOpen } from "../approvals/asking";
import { Refused, translateError } from "../server/errors";
import { CALLS_A_MINUTE, FILINGS_A_MINUTE, MAX_BODY_KIB } from "./limits";

const ERRORS = {
  bad_request: [400, "The input is not valid."],
  unauthorized: [401, "The key is missing, unknown, revoked, expired or not yet confirmed after a restore."],
  missing_scope: [403, "The key lacks the route's scope."],
  world_not_allowed: [403, "The key is limited to other worlds."],
  not_found: [404, "There is no such route, world or record."],
  idempotency_conflict: [409, "The Idempotency-Key was used for something else."],
  request_open: [409, "The death has another open request."],
  not_restorable: [409, "The death can't give these items back."],
  too_large: [413, `The body is over ${MAX_BODY_KIB} KiB.`],
  not_json: [415, "The Content-Type is not application/json."],
  rate_limited: [429, `The key has made ${CALLS_A_MINUTE} calls, or ${FILINGS_A_MINUTE} POSTs, in a minute.`],
  internal_error: [500, "The console hit a fault."],
  world_unavailable: [503, "The world doesn't answer."],
} as const;

type ErrorCode = keyof typeof ERRORS;
const CODES = Object.keys(ERRORS) as ErrorCode[];

const MOST_ISSUES = 5;
const MOST_QUOTED = 200;
const RETRY_WORLD_MS = 5000;

export class ApiError extends Error {
  readonly code: ErrorCode;
  readonly #retryAfterMs: number | undefined;

  constructor(code: ErrorCode, message: string, retryAfterMs?: number) {
    super(message);
    this.code = code;
    this.#retryAfterMs = code === "world_unavailable" ? RETRY_WORLD_MS : retryAfterMs;
  }

  toResponse(): Response {
    const { code, message } = this;
    const headers = new Headers();
    if (code === "unauthorized") headers.set("WWW-Authenticate", "Bearer");
    // The rest of the body is left unread, so the connection can't carry another request.
    if (code === "too_large") headers.set("Connection", "close");
    if (this.#retryAfterMs) headers.set("Retry-After", String(Math.ceil(this.#retryAfterMs / 1000)));
    return Response.json({ code, message }, { status: ERRORS[code][0], headers });
  }
}

/** For a caller's own text in a message. */
export const quoted = (text: string) => JSON.stringify(text.slice(0, MOST_QUOTED));

export function invalidInput({ issues }: z.ZodError): ApiError {
  const problems = issues.slice(0, MOST_ISSUES).map((issue) => {
    const problem =
      issue.code === "unrecognized_keys" ? `There is no field ${quoted(issue.keys[0] ?? "")}.` : plainMessage(issue);
    return `${issue.path.join(".") || "body"}: ${problem}`;
  });
  return new ApiError("bad_request", problems.join(" "));
}

const OF_TRPC: Partial<Record<TRPCError["code"], ErrorCode>> = {
  BAD_REQUEST: "bad_request",
  NOT_FOUND: "not_found",
  SERVICE_UNAVAILABLE: "world_unavailable",
  // A folder with no readable world in it.
  PRECONDITION_FAILED: "world_unavailable",
};

/** Whatever was thrown, by this API or by the code that it shares with the pages. */
export function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof RequestOpen) return new ApiError("request_open", error.message);
  if (error instanceof Refused) return new ApiError("not_restorable", error.message);
  if (error instanceof FieldError) return new ApiError("bad_request", `${error.field}: ${error.message}`);
  if (error instanceof HTTPException) {
    return error.status === 415
      ? new ApiError("not_json", "Send the body with Content-Type: application/json.")
      : new ApiError("bad_request", `${error.message}.`);
  }
  const { code, message } = translateError(getTRPCErrorFromUnknown(error));
  return new ApiError(OF_TRPC[code] ?? "internal_error", message);
}

const errorSchema = z.object({ code: z.enum(CODES), message: z.string() }).openapi("Error");
const OF_EVERY_ROUTE: ErrorCode[] = ["unauthorized", "missing_scope", "rate_limited", "internal_error"];

/** The part of a route's `responses` that describes these errors, and those that any route can give. */
export function errorResponses(...own: ErrorCode[]): object {
  const codes = CODES.filter((code) => own.includes(code) || OF_EVERY_ROUTE.includes(code));
  return Object.fromEntries(
    codes.map((code) => {
      const [status] = ERRORS[code];
      const alike = codes.filter((other) => ERRORS[other][0] === status);
      const description = alike.map((other) => `\`${other}\`: ${ERRORS[other][1]}`).join(" ");
      return [status, { description, content: { "application/json": { schema: errorSchema } } }];
    }),
  );
}
