/** The headers that a request may carry beside its token. */
export const HEADERS = {
  world: "Sexton-World",
  batch: "Sexton-Batch",
  follows: "Sexton-Follows",
  replaces: "Sexton-Replaces",
  lastEventId: "Last-Event-ID",
} as const;

/** Each `code` with which a whole request can fail, and its status. A refused command is a result, and none of these. */
export const ERROR_STATUSES = {
  bad_request: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  timeout: 408,
  wrong_world: 409,
  out_of_order: 409,
  realtime_clock: 409,
  manifests_changed: 409,
  name_taken: 409,
  cursor_gone: 410,
  too_large: 413,
  invalid_manifests: 422,
  too_many_commands: 429,
  internal_error: 500,
  not_ready: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUSES;

/** The errors that come with a `Retry-After`. */
export const RETRY_LATER: readonly ErrorCode[] = ["too_many_commands", "not_ready"];

export const EVENT_STREAM = "text/event-stream";
