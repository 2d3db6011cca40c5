// Filing restores and compensations, and following them. No route decides one.
import { createRoute, OpenAPIHono, z } from "@hono/zod-openapi";
import { idSchema, isWellFormed, itemStackSchema, MAX_LIST_LENGTH } from "@sexton/protocol";
import { type ItemRequest, REQUEST_STATES } from "@sexton/staff/requests";
import { AN_ITEM, unitsOfDeath } from "../approvals/inputs";
import { itemsOf, withCopies } from "../approvals/plan";
import { requireRequest } from "../approvals/requests";
import { reasonSchema } from "../server/staff-command";
import { ApiError, errorResponses } from "./errors";
import { fileCompensation, fileRestore } from "./filing";
import { type Api, enterWorld, needs, type Tool } from "./guards";
import { itemSchema, json, timeOf, timeSchema, urlOf, urlSchema, viewItem, worldParams } from "./shapes";

const requestSchema = z
  .object({
    worldId: z.string(),
    requestId: z.int(),
    kind: z.enum(["restore", "compensation"]),
    state: z
      .enum(REQUEST_STATES)
      .describe("`waiting` is for an admin, and `sending` for the world. Any other that a key sees is final"),
    playerId: z.string(),
    deathId: z.string().nullable(),
    ticket: z.string().nullable(),
    asked: z.array(itemSchema),
    delivered: z.array(itemSchema).describe("It can be less than was asked, if the world changed before the approval"),
    heldUp: z
      .object({ items: z.array(itemSchema), obstacle: z.string() })
      .nullable()
      .describe("What of that had yet to reach the inventory, and why"),
    approvalReasons: z.array(z.string()).describe("Why it needs an admin. Empty if it doesn't"),
    approvedBy: z.string().nullable(),
    note: z.string().nullable().describe("Why it was rejected, or failed"),
    requestedAt: timeSchema,
    closedAt: timeSchema.nullable(),
    url: urlSchema,
  })
  .openapi("ItemRequest");

function viewRequest(tool: Tool, request: ItemRequest): z.infer<typeof requestSchema> {
  const { worldId, id, state, playerId, deathId, ticket, sent, heldUp, approvedBy, closedAtMs } = request;
  return {
    worldId,
    requestId: id,
    kind: deathId === null ? "compensation" : "restore",
    state,
    playerId,
    deathId,
    ticket,
    asked: itemsOf(request.asked).map(viewItem),
    delivered: state === "delivered" && sent ? withCopies(itemsOf(sent), sent).map(viewItem) : [],
    heldUp: heldUp && sent && { items: withCopies(heldUp.items, sent).map(viewItem), obstacle: heldUp.obstacle },
    approvalReasons: request.grounds,
    approvedBy,
    note: request.closingNote,
    requestedAt: timeOf(request.requestedAtMs),
    closedAt: closedAtMs === null ? null : timeOf(closedAtMs),
    url: urlOf(tool, "request", String(id), worldId),
  };
}

const WELL_FORMED = "It must be well-formed Unicode.";
const A_TICKET = "Give the ticket, in at most 200 characters.";
const AN_IDEMPOTENCY_KEY = "Send this header, with up to 200 ASCII characters that name this one request.";

const justification = {
  reason: reasonSchema.refine(isWellFormed, WELL_FORMED),
  ticket: z
    .union([z.string().trim().min(1, A_TICKET).max(200, A_TICKET).refine(isWellFormed, WELL_FORMED), z.int()], A_TICKET)
    .transform(String),
};

/** The body is strict, since a misspelt `items` would restore everything. */
function filingOf<Fields extends z.ZodRawShape>(name: string, fields: Fields) {
  const schema = z.strictObject({ ...fields, ...justification }).openapi(name);
  const idempotencyKey = z
    .string(AN_IDEMPOTENCY_KEY)
    .regex(/^[ -~]{1,200}$/, AN_IDEMPOTENCY_KEY)
    .describe("The same for every try of one request, and never used for another");
  return {
    params: worldParams,
    headers: z.object({ "Idempotency-Key": idempotencyKey }),
    body: { required: true, content: { "application/json": { schema } } },
  };
}

const FILED = json("The request as it now stands, also when an earlier try filed it", requestSchema);
const FILING_ERRORS = [
  "bad_request",
  "world_not_allowed",
  "not_found",
  "idempotency_conflict",
  "too_large",
  "not_json",
  "world_unavailable",
] as const;

const postRestore = createRoute({
  operationId: "fileRestore",
  summary: "Files a restore, which is delivered at once unless a member's would need approval",
  method: "post",
  path: "/worlds/{worldId}/restores",
  ...needs("restores:request"),
  request: filingOf("RestoreFiling", {
    deathId: idSchema,
    items: unitsOfDeath.min(1, AN_ITEM).optional().describe("Leave it out for all that can be restored"),
    mintTaken: z.boolean().default(false).describe("Mints copies of what other players took, which needs approval"),
  }),
  responses: { 201: FILED, ...errorResponses(...FILING_ERRORS, "request_open", "not_restorable") },
});

const postCompensation = createRoute({
  operationId: "fileCompensation",
  summary: "Files a compensation, which waits for an admin",
  method: "post",
  path: "/worlds/{worldId}/compensations",
  ...needs("compensation:request"),
  request: filingOf("CompensationFiling", {
    playerId: idSchema,
    items: z.array(itemStackSchema).min(1, AN_ITEM).max(MAX_LIST_LENGTH),
  }),
  responses: { 201: FILED, ...errorResponses(...FILING_ERRORS) },
});

const getRequest = createRoute({
  operationId: "getRequest",
  summary: "Gives a request that this key filed, even while its world doesn't answer",
  method: "get",
  path: "/worlds/{worldId}/requests/{requestId}",
  ...needs("restores:request", "compensation:request"),
  request: { params: worldParams.extend({ requestId: z.coerce.number().int().min(1) }) },
  responses: {
    200: json("The request as it now stands", requestSchema),
    ...errorResponses("bad_request", "world_not_allowed", "not_found"),
  },
});

export const requestRoutes = new OpenAPIHono<Api>()
  .openapi(postRestore, async (c) => {
    const idempotencyKey = c.req.valid("header")["Idempotency-Key"];
    const filed = await fileRestore(c.var.tool, { ...c.req.valid("json"), ...c.req.valid("param"), idempotencyKey });
    return c.json(viewRequest(c.var.tool, filed), 201);
  })
  .openapi(postCompensation, async (c) => {
    const idempotencyKey = c.req.valid("header")["Idempotency-Key"];
    const filing = { ...c.req.valid("json"), ...c.req.valid("param"), idempotencyKey };
    return c.json(viewRequest(c.var.tool, await fileCompensation(c.var.tool, filing)), 201);
  })
  .openapi(getRequest, async (c) => {
    const { tool } = c.var;
    const { worldId, requestId } = c.req.valid("param");
    const { services } = await enterWorld(tool, worldId);
    const request = requireRequest(services, requestId);
    if (request.requestedBy !== tool.actor)
      throw new ApiError("not_found", `Request ${requestId} was not filed with this key.`);
    return c.json(viewRequest(tool, request), 200);
  });
