// The routes of the OpenAPI document. The schemas that they name are generated in openapi.ts.

const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const listOf = (items: object) => ({ type: "array", items });
const object = (properties: Record<string, object>) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
});
const TEXT = { type: "string" };
const INTEGER = { type: "integer" };
const upTo = (maximum: number) => ({ ...INTEGER, minimum: 1, maximum });

const json = (schema: object) => ({ "application/json": { schema } });
const answer = (description: string, schema: object) => ({ description, content: json(schema) });
const failure = (description: string) => answer(description, ref("Error"));
const body = (schema: object) => ({ required: true, content: json(schema) });

const parameter =
  (place: "path" | "query" | "header") =>
  (name: string, description: string, schema: object = TEXT) => ({
    name,
    in: place,
    description,
    required: place === "path",
    schema,
  });
const inPath = parameter("path");
const inQuery = parameter("query");
const inHeader = parameter("header");

const ANY_ROUTE = {
  401: failure("The token is missing or wrong"),
  503: failure("`not_ready`: the worker is loading or stopping, and did nothing"),
};
const BAD_REQUEST = { ...ANY_ROUTE, 400: failure("The request is malformed. The message says how") };
const STAFF_ONLY = { 403: failure("Needs the staff token") };

const readOne = (operationId: string, summary: string, schema: string, idName = "id") => ({
  get: {
    operationId,
    summary,
    parameters: [inPath(idName, `The ${schema.toLowerCase()}'s id`)],
    responses: { 200: answer(summary, ref(schema)), 404: failure("The id is unknown"), ...ANY_ROUTE },
  },
});

const open = (operationId: string, summary: string, responses: object) => ({
  get: { operationId, summary, security: [], responses },
});

export const API_PATHS = {
  "/v1/commands": {
    post: {
      operationId: "runCommands",
      summary: "Runs a batch of commands, in order, in one tick",
      description:
        "Answers once that tick is durable. One bad command never blocks the others. Sending a command's `id` again " +
        "returns its first result and does nothing. A command without an `id` must never be resent.",
      parameters: [
        inHeader("Sexton-Batch", "A unique name for this request, by which a later one can follow it"),
        inHeader("Sexton-Follows", "The `Sexton-Batch` of a request, still unanswered, that must run before this one"),
      ],
      requestBody: body(object({ commands: { ...listOf(ref("Command")), maxItems: 5000 } })),
      responses: {
        200: answer(
          "One result for each command. `seq` is that of the last event so far",
          object({ tick: INTEGER, seq: INTEGER, results: listOf(ref("Result")) }),
        ),
        408: failure("The body took too long to arrive"),
        409: failure("`out_of_order`: the request that this one follows was not queued, so neither was this"),
        413: failure("More than 8 MiB or 5,000 commands"),
        429: {
          ...failure("Too many commands are waiting. None of these was queued"),
          headers: { "Retry-After": { description: "Seconds to wait", schema: INTEGER } },
        },
        ...BAD_REQUEST,
      },
    },
  },
  "/v1/players/{id}": readOne("getPlayer", "A player, online or not", "Player"),
  "/v1/deaths/{id}": readOne("getDeath", "A death, with the fate of every unit carried into it", "Death"),
  "/v1/resources/{nodeId}": readOne("getResource", "A resource node", "Resource", "nodeId"),
  "/v1/piles/{tileKey}": {
    get: {
      operationId: "getPile",
      summary: "The stacks on a tile, newest first",
      parameters: [
        inPath("tileKey", "`floor(x)_floor(z)`, such as `12_-3`"),
        inQuery("viewer", "A player's id, to get only what that player sees"),
      ],
      responses: { 200: answer("The pile, which is empty for a bare tile", ref("Pile")), ...BAD_REQUEST },
    },
  },
  "/v1/snapshot": {
    get: {
      operationId: "getSnapshot",
      summary: "The live world as of event `seq`",
      description: "Protected stacks are included. Test deaths are left out, and offline players may be.",
      responses: { 200: answer("The live world", ref("Snapshot")), ...ANY_ROUTE },
    },
  },
  "/v1/events": {
    get: {
      operationId: "getEvents",
      summary: "Events in order, as a page or as a stream",
      description:
        "With `Accept: text/event-stream`, each frame has the `seq` as its `id` and the event as its `data`.",
      parameters: [
        inQuery("after", "The `seq` of the last event seen. 0 means the oldest kept", { ...INTEGER, minimum: 0 }),
        inQuery("limit", "The most events in a page", upTo(10_000)),
        inHeader("Last-Event-ID", "Where a stream resumes. It wins over `after`"),
      ],
      responses: {
        200: {
          description: "The events after the cursor",
          content: { ...json(object({ events: listOf(ref("Event")) })), "text/event-stream": { schema: TEXT } },
        },
        410: failure("The cursor was pruned, or lost to a backup restore. Start again from a snapshot"),
        ...BAD_REQUEST,
      },
    },
  },
  "/v1/audit": {
    get: {
      operationId: "getAudit",
      summary: "Audit rows, newest first",
      parameters: [
        inQuery("playerId", "Only rows about this player"),
        inQuery("action", "Only rows with this action"),
        inQuery("limit", "The most rows", upTo(1000)),
      ],
      responses: {
        200: answer("The rows", object({ entries: listOf(ref("AuditEntry")) })),
        ...STAFF_ONLY,
        ...BAD_REQUEST,
      },
    },
  },
  "/v1/status": {
    get: {
      operationId: "getStatus",
      summary: "The worker's health, as the console's ops page shows it",
      responses: {
        200: answer("Its fields follow the console's needs and may change", { type: "object" }),
        ...STAFF_ONLY,
        ...ANY_ROUTE,
      },
    },
  },
  "/v1/ticks": {
    post: {
      operationId: "runTicks",
      summary: "Runs ticks on a manual clock",
      requestBody: body(object({ count: upTo(1_000_000) })),
      responses: {
        200: answer("The last tick that ran", object({ tick: INTEGER })),
        409: failure("The clock is a real one"),
        ...BAD_REQUEST,
      },
    },
  },
  "/v1/faults": {
    post: {
      operationId: "injectFault",
      summary: "Injects a fault",
      requestBody: body(ref("Fault")),
      responses: {
        200: answer("The fault is armed", object({ armed: TEXT })),
        404: failure("The worker was not started with `--allow-faults`"),
        ...BAD_REQUEST,
      },
    },
  },
  "/healthz": open("getHealth", "Whether the process answers", { 200: { description: "It does" } }),
  "/readyz": open("getReadiness", "Whether the world is loaded and ticking", {
    200: { description: "It is" },
    503: { description: "It is loading, or its ticks are stalled or can't commit" },
  }),
  "/metrics": open("getMetrics", "Prometheus metrics", {
    200: { description: "The text format", content: { "text/plain": { schema: TEXT } } },
  }),
  "/openapi.json": open("getOpenApi", "This document", { 200: answer("OpenAPI 3.1", { type: "object" }) }),
};
