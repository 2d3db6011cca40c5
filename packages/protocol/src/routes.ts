// Every route of the worker. Its validation, its entry on the OpenAPI page and the client's types all come from here.
// The library is imported for its types alone: its `createRoute` would bring Hono into the rules and the browser.
import type { RouteConfig } from "@hono/zod-openapi";
import { z } from "zod";
import { auditRecordSchema } from "./audit.ts";
import { commandSchema } from "./commands.ts";
import { eventSchema } from "./events.ts";
import { faultSchema } from "./faults.ts";
import { ERROR_STATUSES, type ErrorCode, EVENT_STREAM, HEADERS, RETRY_LATER } from "./http.ts";
import { keyChangeSchema, workerKeySchema } from "./keys.ts";
import { MAX_BODY_MIB, MAX_COMMANDS_PER_REQUEST, MAX_WORK } from "./limits.ts";
import { parseTileKey } from "./positions.ts";
import { manifestsReloadSchema, reloadRequestSchema } from "./reload.ts";
import { resultSchema } from "./results.ts";
import type { WorkerStatus } from "./status.ts";
import { deathViewSchema, pileViewSchema, playerViewSchema, resourceViewSchema, snapshotSchema } from "./views.ts";

export const errorSchema = z.object({ code: z.string(), message: z.string() });

const json = <Schema extends z.ZodType>(schema: Schema) => ({ "application/json": { schema } });
const body = <Schema extends z.ZodType>(schema: Schema) => ({ required: true, content: json(schema) });
const answer = <Schema extends z.ZodType>(description: string, schema: Schema) => ({
  200: { description, content: json(schema) },
});
const header = (name: string, description: string) =>
  ({ name, in: "header", description, required: false, schema: { type: "string" } }) as const;

/** Of a parameter that a query gives twice, the first counts. */
const parameter = <Schema extends z.ZodType>(description: string, schema: Schema) =>
  z.preprocess((value) => (Array.isArray(value) ? value[0] : value), schema).describe(description);
const wholeNumber = (least: number) => z.coerce.number().int().min(least).meta({ type: "integer", minimum: least });
const limit = (most: number) => wholeNumber(1).max(most).meta({ type: "integer", minimum: 1, maximum: most });

/** The `security` of a route that refuses the game's token, and every key. */
export const STAFF_ONLY = [{ token: ["staff"] }];

type Errors = Partial<Record<ErrorCode, string>>;

const RETRY_AFTER = { "Retry-After": { description: "Seconds to wait", schema: { type: "integer" } } } as const;
const UNKNOWN_ID: Errors = { not_found: "the id is unknown" };
const MALFORMED: Errors = { bad_request: "the request is malformed, and the message says how" };

/** Adds its errors to a route under /v1, with the header and the errors that they all share. */
function v1<const Route extends RouteConfig>(route: Route, errors: Errors = {}): Route {
  const reasons: Errors = {
    unauthorized: "the token is missing or wrong, or the key is revoked or has expired",
    ...(route.method === "post" && { forbidden: "a key needs the `game` scope for this" }),
    ...(route.security === STAFF_ONLY && { forbidden: "this needs the staff token" }),
    wrong_world: `\`${HEADERS.world}\` names another world, and nothing ran`,
    not_ready: "the worker is loading or stopping, and did nothing",
    ...errors,
  };
  const listed = Object.entries(reasons) as [ErrorCode, string][];
  const responses = { ...route.responses };
  for (const [code] of listed) {
    const sharingStatus = listed.filter(([other]) => ERROR_STATUSES[other] === ERROR_STATUSES[code]);
    responses[ERROR_STATUSES[code]] = {
      description: sharingStatus.map(([other, reason]) => `\`${other}\`: ${reason}`).join(". "),
      content: json(errorSchema),
      ...(RETRY_LATER.includes(code) && { headers: RETRY_AFTER }),
    };
  }
  const world = header(HEADERS.world, "The percent-encoded id of the world that this request is meant for");
  return { ...route, parameters: [world, ...(route.parameters ?? [])], responses };
}

const commandsBodySchema = z.strictObject({
  commands: z.array(commandSchema).max(MAX_COMMANDS_PER_REQUEST),
  endTick: z
    .boolean()
    .optional()
    .describe("With `--clock game`, runs the tick now, with every request that waits. Other clocks ignore it"),
});

/** The same body, with its commands left to be judged one by one, so that a bad one never blocks the others. */
export const commandsEnvelopeSchema = commandsBodySchema.extend({
  commands: z.custom<unknown[]>(Array.isArray, "must be a list"),
});

export const commandsAnswerSchema = z.object({ tick: z.int(), seq: z.int(), results: z.array(resultSchema) });

const keyChange = {
  method: "post",
  security: STAFF_ONLY,
  request: { body: body(keyChangeSchema) },
  responses: answer("The key as it now is, on disk. The change took no tick, and is safe to repeat", workerKeySchema),
} as const;

/** By `operationId`. */
export const ROUTES = {
  runCommands: v1(
    {
      method: "post",
      path: "/v1/commands",
      summary: "Runs a batch of commands, in order, in one tick",
      description:
        "Answers once that tick is durable. One bad command never blocks the others. Sending a command's `id` again " +
        "returns its first result and does nothing. A command without an `id` must never be resent.",
      parameters: [
        header(HEADERS.batch, "A unique name for this request, by which a later one can follow it"),
        header(
          HEADERS.follows,
          `The \`${HEADERS.batch}\` of a request, still unanswered, that must run before this one`,
        ),
        header(HEADERS.replaces, `The \`${HEADERS.batch}\` of each request given up on, with commas between`),
      ],
      request: { body: body(commandsBodySchema) },
      responses: answer("One result for each command. `seq` is that of the last event so far", commandsAnswerSchema),
    },
    {
      ...MALFORMED,
      timeout: "the body took too long to arrive",
      out_of_order: "the request that this one follows was not queued, or a later one replaced it",
      too_large: `more than ${MAX_BODY_MIB} MiB, ${MAX_COMMANDS_PER_REQUEST} commands or ${MAX_WORK} units of work. Send fewer at once`,
      too_many_commands: "too many commands are waiting, and none of these was queued",
    },
  ),

  fetchAnswer: v1(
    {
      method: "post",
      path: "/v1/batches/{batchId}/answer",
      summary: "The answer to a recent batch of commands, for a game on its own clock that lost it",
      description:
        "It runs nothing and ends no tick. A batch that the worker doesn't know is refused if it arrives later.",
      request: { params: z.object({ batchId: z.string().describe(`The request's \`${HEADERS.batch}\``) }) },
      responses: answer("That request's answer, once its tick is durable", commandsAnswerSchema),
    },
    { not_found: "the worker never queued it, has restarted since, or is on another clock. Send the commands again" },
  ),

  getPlayer: v1(
    {
      method: "get",
      path: "/v1/players/{id}",
      summary: "A player, online or not, with their containers",
      request: { params: z.object({ id: z.string().describe("The player's id") }) },
      responses: answer("The player", playerViewSchema),
    },
    UNKNOWN_ID,
  ),

  getDeath: v1(
    {
      method: "get",
      path: "/v1/deaths/{id}",
      summary: "A death, with the fate of every unit carried into it",
      request: { params: z.object({ id: z.string().describe("The death's id") }) },
      responses: answer("The death", deathViewSchema),
    },
    UNKNOWN_ID,
  ),

  getResource: v1(
    {
      method: "get",
      path: "/v1/resources/{nodeId}",
      summary: "A resource node",
      request: { params: z.object({ nodeId: z.string().describe("The node's id") }) },
      responses: answer("The node", resourceViewSchema),
    },
    UNKNOWN_ID,
  ),

  getPile: v1(
    {
      method: "get",
      path: "/v1/piles/{tileKey}",
      summary: "The stacks on a tile, newest first",
      request: {
        params: z.object({
          tileKey: z
            .string()
            .refine(parseTileKey, "must be floor(x)_floor(z), such as 12_-3, or on a layer 12_-3@attic")
            .describe("`floor(x)_floor(z)`, such as `12_-3`, or on a layer `12_-3@attic`"),
        }),
        query: z.object({
          viewer: parameter("A player's id, to get only what that player sees", z.string().optional()),
        }),
      },
      responses: answer("The pile, which is empty for a bare tile", pileViewSchema),
    },
    MALFORMED,
  ),

  getSnapshot: v1({
    method: "get",
    path: "/v1/snapshot",
    summary: "The live world as of event `seq`",
    description: "Protected stacks are included. Containers and test deaths are left out, and offline players may be.",
    responses: answer("The live world", snapshotSchema),
  }),

  getEvents: v1(
    {
      method: "get",
      path: "/v1/events",
      summary: "Events in order, as a page or as a stream",
      description: `With \`Accept: ${EVENT_STREAM}\`, each frame has the \`seq\` as its \`id\` and the event as its \`data\`.`,
      parameters: [header(HEADERS.lastEventId, "Where a stream resumes. It wins over `after`")],
      request: {
        query: z.object({
          after: parameter("The `seq` of the last event seen. 0 means the oldest kept", wholeNumber(0).default(0)),
          limit: parameter("The most events in a page", limit(10_000).default(1000)),
        }),
      },
      responses: {
        200: {
          description: "The events after the cursor",
          content: { ...json(z.object({ events: z.array(eventSchema) })), [EVENT_STREAM]: { schema: z.string() } },
        },
      },
    },
    { ...MALFORMED, cursor_gone: "the cursor was pruned, or lost to a backup restore. Start again from a snapshot" },
  ),

  getAudit: v1(
    {
      method: "get",
      path: "/v1/audit",
      summary: "Audit rows, newest first",
      security: STAFF_ONLY,
      request: {
        query: z.object({
          playerId: parameter("Only rows about this player", z.string().min(1).optional()),
          action: parameter("Only rows with this action", z.string().min(1).optional()),
          limit: parameter("The most rows", limit(1000).default(100)),
        }),
      },
      responses: answer("The rows", z.object({ entries: z.array(auditRecordSchema) })),
    },
    MALFORMED,
  ),

  getStatus: v1({
    method: "get",
    path: "/v1/status",
    summary: "The worker's health, as the console's ops page shows it",
    security: STAFF_ONLY,
    responses: answer(
      "Its fields follow the console's needs and may change",
      z.custom<WorkerStatus>().meta({ type: "object" }),
    ),
  }),

  reloadManifests: v1(
    {
      method: "post",
      path: "/v1/manifests/reload",
      summary: "Reads the manifests folder again, and swaps it in between two ticks",
      security: STAFF_ONLY,
      request: { body: body(reloadRequestSchema) },
      responses: answer("What changed, or would", manifestsReloadSchema),
    },
    {
      ...MALFORMED,
      manifests_changed: "the `digest` is of other manifests, and nothing changed",
      invalid_manifests: "the message lists their errors, and the old ones stay",
      too_many_commands: "too many reloads or commands are waiting, and nothing changed",
    },
  ),

  listKeys: v1({
    method: "get",
    path: "/v1/keys",
    summary: "The world's named keys, newest first, the revoked and the expired too",
    security: STAFF_ONLY,
    responses: answer("The keys", z.object({ keys: z.array(workerKeySchema) })),
  }),

  addKey: v1(
    {
      ...keyChange,
      path: "/v1/keys/add",
      summary: "Adds a key, by its hash",
      description: "The caller makes the key, of at least 256 random bits. One that was revoked stays revoked.",
    },
    { ...MALFORMED, name_taken: "another key that still works has the name" },
  ),

  revokeKey: v1(
    {
      ...keyChange,
      path: "/v1/keys/revoke",
      summary: "Ends a key for good, and its open event streams",
      description: "A key that the world doesn't know is stored as revoked, so that it can't be added later.",
    },
    MALFORMED,
  ),

  confirmKey: v1(
    { ...keyChange, path: "/v1/keys/confirm", summary: "Says that a key which came back in a restore is still wanted" },
    { ...MALFORMED, not_found: "the world has no such key" },
  ),

  runTicks: v1(
    {
      method: "post",
      path: "/v1/ticks",
      summary: "Runs ticks on a manual clock",
      request: { body: body(z.strictObject({ count: z.int().min(1).max(1_000_000) })) },
      responses: answer("The last tick that ran", z.object({ tick: z.int() })),
    },
    { ...MALFORMED, realtime_clock: "the clock is not a manual one" },
  ),

  injectFault: v1(
    {
      method: "post",
      path: "/v1/faults",
      summary: "Injects a fault",
      request: { body: body(faultSchema) },
      responses: answer("The fault is armed", z.object({ armed: z.string() })),
    },
    { ...MALFORMED, not_found: "the worker was not started with `--allow-faults`" },
  ),

  getHealth: {
    method: "get",
    path: "/healthz",
    summary: "Whether the process answers",
    security: [],
    responses: { 200: { description: "It does" } },
  },

  getReadiness: {
    method: "get",
    path: "/readyz",
    summary: "Whether the world is loaded and ticking",
    security: [],
    responses: {
      200: { description: "It is" },
      503: { description: "It is loading, or its ticks are stalled or can't commit" },
    },
  },

  getMetrics: {
    method: "get",
    path: "/metrics",
    summary: "Prometheus metrics",
    security: [],
    responses: { 200: { description: "The text format", content: { "text/plain": { schema: z.string() } } } },
  },

  getOpenApi: {
    method: "get",
    path: "/openapi.json",
    summary: "This document",
    security: [],
    responses: { 200: { description: "OpenAPI 3.1", content: { "application/json": { schema: { type: "object" } } } } },
  },
} as const satisfies Record<string, RouteConfig>;

type Route = (typeof ROUTES)[keyof typeof ROUTES];
type EndpointOf<Of extends Route> = Of extends Route ? `${Uppercase<Of["method"]>} ${Of["path"]}` : never;
type RouteAt = { [Of in Route as EndpointOf<Of>]: Of };
type Json<Schema> = { content: { "application/json": { schema: Schema } } };

/** A route's method and path, such as `GET /v1/players/{id}`. With it a caller needs only the types of this file. */
export type Endpoint = keyof RouteAt;
export type ParamsOf<At extends Endpoint> = RouteAt[At] extends { request: { params: infer Schema } }
  ? z.output<Schema>
  : never;
export type QueryOf<At extends Endpoint> = RouteAt[At] extends { request: { query: infer Schema } }
  ? Partial<z.output<Schema>>
  : never;
export type BodyOf<At extends Endpoint> = RouteAt[At] extends { request: { body: Json<infer Schema> } }
  ? z.input<Schema>
  : never;
export type AnswerOf<At extends Endpoint> =
  RouteAt[At]["responses"][200] extends Json<infer Schema> ? z.output<Schema> : never;
