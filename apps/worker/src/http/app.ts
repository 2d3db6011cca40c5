import { Hono } from "hono";
import { TickerStopped } from "../ticker/ticker-link.ts";
import { type Tokens, tokenChecker } from "../tokens.ts";
import type { Api, Services } from "./context.ts";
import { HttpError, notReady } from "./errors.ts";
import { eventRoutes } from "./event-routes.ts";
import { openApiDocument } from "./openapi.ts";
import { readRoutes } from "./read-routes.ts";
import { writeRoutes } from "./write-routes.ts";

export function createApp(services: Services, tokens: Tokens): Hono<Api> {
  const { health, metrics, log } = services;
  const callerWith = tokenChecker(tokens);
  const app = baseApp();

  app.get("/readyz", (c) => {
    const { problem } = health;
    if (problem) throw notReady(problem);
    return c.json({ ready: true });
  });
  app.get("/metrics", async (c) => c.body(await metrics.scrape(), 200, { "Content-Type": metrics.contentType }));

  app.use("/v1/*", (c, next) => {
    const caller = callerWith(/^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1] ?? "");
    if (!caller) {
      throw new HttpError(401, "unauthorized", "Send the game's or the staff token as Authorization: Bearer TOKEN", {
        "WWW-Authenticate": "Bearer",
      });
    }
    if (health.stopping) throw new TickerStopped();
    c.set("caller", caller);
    return next();
  });
  for (const routes of [writeRoutes, readRoutes, eventRoutes]) app.route("/v1", routes(services));

  app.notFound((c) =>
    answerWith(new HttpError(404, "not_found", `There is no route ${c.req.method} ${c.req.path.slice(0, 200)}`)),
  );
  return app.onError((err, c) => {
    if (err instanceof HttpError) return answerWith(err);
    if (err instanceof TickerStopped)
      return answerWith(notReady("The worker is stopping, and did not run this request"));
    log.error({ err, path: c.req.path }, "A request failed");
    return answerWith(new HttpError(500, "internal_error", "The request failed. The worker's log says why"));
  });
}

/** Answers until the world is loaded. */
export function createLoadingApp(): Hono<Api> {
  return baseApp().notFound(() => answerWith(notReady("The world is loading")));
}

function baseApp(): Hono<Api> {
  return new Hono<Api>()
    .get("/healthz", (c) => c.json({ alive: true }))
    .get("/openapi.json", (c) => c.json(openApiDocument()));
}

function answerWith({ status, code, message, headers }: HttpError): Response {
  return Response.json({ code, message }, { status, headers });
}
