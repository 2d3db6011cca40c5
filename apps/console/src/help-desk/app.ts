// The API for help desks and bots. Each route's one definition gives its guard, its validation and its documentation.
import { createRoute, OpenAPIHono, z } from "@hono/zod-openapi";
import { namesOfScopes, TOOL_SCOPES } from "@sexton/protocol";
import type { FleetServices } from "../server/services";
import { deathRoutes } from "./deaths";
import { ApiError, asApiError, errorResponses, invalidInput, quoted } from "./errors";
import { type Api, authenticate, needs } from "./guards";
import { playerRoutes } from "./players";
import { requestRoutes } from "./requests";
import { json, timeOf, timeSchema } from "./shapes";

const BASE_PATH = "/api/v1";

const DOCUMENT = {
  openapi: "3.1.0",
  info: {
    title: "Sexton help desk",
    version: "1",
    description: `Finds players and their deaths, and files requests under the same approvals as a member's.
Clients must ignore fields and values that they don't know. A body with an unknown field is refused.`,
  },
};

const getKey = createRoute({
  operationId: "getKey",
  summary: "Says what the key may do, which also tests the connection",
  method: "get",
  path: "/key",
  ...needs(...namesOfScopes(TOOL_SCOPES)),
  responses: {
    200: json(
      "The key",
      z.object({
        name: z.string(),
        scopes: z.array(z.string()),
        worldIds: z.array(z.string()).describe("Those of the console's worlds that it reaches"),
        expiresAt: timeSchema.nullable(),
      }),
    ),
    ...errorResponses(),
  },
});

export function createHelpDesk(services: FleetServices) {
  const api = new OpenAPIHono<Api>({
    defaultHook(result) {
      if (!result.success) throw invalidInput(result.error);
    },
  });
  api.openAPIRegistry.registerComponent("securitySchemes", "key", {
    type: "http",
    scheme: "bearer",
    description: "A key from the console's Keys page",
  });
  api.use(async (c, next) => {
    await next();
    c.header("Cache-Control", "no-store");
  });
  api.doc31(`${BASE_PATH}/openapi.json`, DOCUMENT);

  api.use(authenticate(services));
  const keyRoutes = new OpenAPIHono<Api>().openapi(getKey, (c) => {
    const { key, worlds } = c.var.tool;
    const expiresAt = key.expiresAtMs === null ? null : timeOf(key.expiresAtMs);
    return c.json({ name: key.name, scopes: key.scopes, worldIds: worlds.map(({ id }) => id), expiresAt }, 200);
  });
  for (const routes of [keyRoutes, playerRoutes, deathRoutes, requestRoutes]) api.route(BASE_PATH, routes);

  api.notFound(({ req }) => {
    const message = `There is no route ${req.method} ${quoted(req.path)}. ${BASE_PATH}/openapi.json lists them.`;
    return new ApiError("not_found", message).toResponse();
  });
  api.onError((error, { req }) => {
    const told = asApiError(error);
    if (told.code === "internal_error") console.error(`Route ${req.method} ${req.routePath} failed:`, error);
    return told.toResponse();
  });
  return api;
}

export type HelpDesk = ReturnType<typeof createHelpDesk>;
