import { createRoute } from "@hono/zod-openapi";
import { readMeta } from "@sexton/db";
import { ROUTES, STAFF_ONLY } from "@sexton/protocol";
import { Hono } from "hono";
import { TickerStopped } from "../ticker/ticker-link.ts";
import type { Tokens } from "../tokens.ts";
import { authenticate, staffOnly } from "./access.ts";
import type { Api, Services } from "./context.ts";
import { HttpError } from "./errors.ts";
import { eventRoutes } from "./event-routes.ts";
import { keyRoutes } from "./key-routes.ts";
import { onlyForWorld } from "./named-world.ts";
import { openApiDocument } from "./openapi.ts";
import { readRoutes } from "./read-routes.ts";
import { writeRoutes } from "./write-routes.ts";

export function createApp(services: Services, tokens: Tokens): Hono<Api> {
  const { health, metrics, log } = services;
  const app = baseApp();

  app.get(ROUTES.getReadiness.path, (c) => {
    const { problem } = health;
    if (problem) throw new HttpError("not_ready", problem);
    return c.json({ ready: true });
  });
  app.get(ROUTES.getMetrics.path, async (c) =>
    c.body(await metrics.scrape(), 200, { "Content-Type": metrics.contentType }),
  );

  app.use("/v1/*", authenticate(services, tokens), (_, next) => {
    if (health.stopping) throw new TickerStopped();
    return next();
  });
  app.use("/v1/*", onlyForWorld(readMeta(services.db).worldId));
  for (const route of Object.values(ROUTES)) {
    if ("security" in route && route.security === STAFF_ONLY)
      app.on(route.method, createRoute(route).getRoutingPath(), staffOnly);
  }
  for (const routes of [writeRoutes, readRoutes, eventRoutes, keyRoutes]) app.route("/", routes(services));

  app.notFound((c) =>
    new HttpError("not_found", `There is no route ${c.req.method} ${c.req.path.slice(0, 200)}`).toResponse(),
  );
  return app.onError((err, c) => {
    if (err instanceof HttpError) return err.toResponse();
    if (err instanceof TickerStopped)
      return new HttpError("not_ready", "The worker is stopping, and did not run this request").toResponse();
    log.error({ err, path: c.req.path }, "A request failed");
    return new HttpError("internal_error", "The request failed. The worker's log says why").toResponse();
  });
}

/** Answers until the world is loaded. */
export function createLoadingApp(): Hono<Api> {
  return baseApp().notFound(() => new HttpError("not_ready", "The world is loading").toResponse());
}

function baseApp(): Hono<Api> {
  return new Hono<Api>()
    .get(ROUTES.getHealth.path, (c) => c.json({ alive: true }))
    .get(ROUTES.getOpenApi.path, (c) => c.json(openApiDocument()));
}
