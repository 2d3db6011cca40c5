import { ERROR_STATUSES, type ErrorCode, RETRY_LATER } from "@sexton/protocol";
import type { z } from "zod";

/** Ends a request with `{code, message}`. */
export class HttpError extends Error {
  override name = "HttpError";
  readonly code: ErrorCode;
  readonly #headers: Record<string, string>;

  constructor(code: ErrorCode, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.code = code;
    this.#headers = headers;
  }

  toResponse(): Response {
    const { code, message } = this;
    const headers = { ...(RETRY_LATER.includes(code) && { "Retry-After": "1" }), ...this.#headers };
    return Response.json({ code, message }, { status: ERROR_STATUSES[code], headers });
  }
}

export function found<T>(record: T | undefined, kind: string, id: string): T {
  if (record === undefined) throw new HttpError("not_found", `There is no ${kind} ${JSON.stringify(id.slice(0, 200))}`);
  return record;
}

export function malformed({ issues: [issue] }: z.ZodError): HttpError {
  return new HttpError("bad_request", `${issue?.path.join(".") || "body"}: ${issue?.message.slice(0, 300)}`);
}

export function valid<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw malformed(parsed.error);
  return parsed.data;
}
