import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { z } from "zod";

/** Ends a request with `{code, message}`. */
export class HttpError extends Error {
  override name = "HttpError";
  readonly status: ContentfulStatusCode;
  readonly code: string;
  readonly headers: Record<string, string>;

  constructor(status: ContentfulStatusCode, code: string, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.headers = headers;
  }
}

export const badRequest = (message: string) => new HttpError(400, "bad_request", message);
export const tooLarge = (message: string) => new HttpError(413, "too_large", message);
export const tooBusy = (message: string) => new HttpError(429, "too_many_commands", message, { "Retry-After": "1" });
export const notReady = (message: string) => new HttpError(503, "not_ready", message, { "Retry-After": "1" });

export function found<T>(record: T | undefined, kind: string, id: string): T {
  if (record === undefined)
    throw new HttpError(404, "not_found", `There is no ${kind} ${JSON.stringify(id.slice(0, 200))}`);
  return record;
}

export function valid<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw badRequest(`${issue?.path.join(".") || "body"}: ${issue?.message.slice(0, 300)}`);
}
