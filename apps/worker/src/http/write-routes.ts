// The routes that go to the ticker.

import { createRoute } from "@hono/zod-openapi";
import { commandsEnvelopeSchema, HEADERS, MAX_COMMANDS_PER_REQUEST, MAX_WORK, ROUTES } from "@sexton/protocol";
import { type Input, validateCommand } from "@sexton/sim";
import { Hono } from "hono";
import { Reloader } from "../reload/reloader.ts";
import { attributeToKey } from "./access.ts";
import { BatchOrder } from "./batch-order.ts";
import { BodyReader } from "./body.ts";
import { type Api, jsonText, type Services } from "./context.ts";
import { found, HttpError, valid } from "./errors.ts";
import { RecentAnswers } from "./recent-answers.ts";
import { workOfRequest } from "./request-work.ts";
import { TickQueue } from "./tick-queue.ts";

const bodySchema = <Schema>(route: { request: { body: { content: { "application/json": { schema: Schema } } } } }) =>
  route.request.body.content["application/json"].schema;

export function writeRoutes(services: Services): Hono<Api> {
  const { settings, db, catalog, ticker, metrics, log } = services;
  const routes = new Hono<Api>();
  const bodies = new BodyReader();
  const order = new BatchOrder();
  const answers = new RecentAnswers();
  const queue = new TickQueue(services);
  const reloader = new Reloader(settings, (request) => queue.enqueue(request));

  function workWithinLimit(inputs: Input[]): number {
    const work = workOfRequest(db, catalog(), inputs);
    if (work <= MAX_WORK || inputs.length === 1) return work;
    const [asked, most] = [work, MAX_WORK].map((units) => units.toLocaleString("en"));
    throw new HttpError(
      "too_large",
      `These commands may cause ${asked} units of work, and a request at most ${most}. Send fewer at once`,
    );
  }

  routes.use(ROUTES.runCommands.path, async (c, next) => {
    const batchId = c.req.header(HEADERS.batch);
    order.markArrived(batchId);
    order.markReplaced(c.req.header(HEADERS.replaces));
    await next();
    if (c.error) order.markFailed(batchId);
  });

  routes.post(ROUTES.runCommands.path, (c) =>
    bodies.withJson(c.env.incoming, async (body, bodyBytes) => {
      const { commands, endTick = false } = valid(commandsEnvelopeSchema, body);
      if (commands.length > MAX_COMMANDS_PER_REQUEST) {
        throw new HttpError(
          "too_large",
          `A request may hold at most ${MAX_COMMANDS_PER_REQUEST.toLocaleString("en")} commands`,
        );
      }
      // Emptying the list frees the parsed body, which would otherwise be held for as long as the request waits.
      const inputs = commands.splice(0).map((raw) => validateCommand(raw, c.var.caller));
      const work = workWithinLimit(inputs);
      if (!(await order.mayQueue(c.req.header(HEADERS.follows))))
        throw new HttpError("out_of_order", "The request that this one follows was not queued");
      const batchId = c.req.header(HEADERS.batch);
      if (order.isReplaced(batchId)) throw new HttpError("out_of_order", "A later request replaced this one");
      attributeToKey(services, c, inputs);
      const queuedAt = performance.now();
      const answer = queue.enqueue(
        { kind: "commands", inputs, work, caller: c.var.caller, endTick },
        { bodyBytes, keepsOrder: batchId !== undefined },
      );
      order.markQueued(batchId);
      if (settings.clock === "game" && batchId !== undefined) answers.keep(`${c.var.caller} ${batchId}`, answer);
      const json = await answer;
      metrics.answered(performance.now() - queuedAt);
      return jsonText(c, json);
    }),
  );

  routes.post(createRoute(ROUTES.fetchAnswer).getRoutingPath(), async (c) => {
    const { batchId } = c.req.param();
    const answer = answers.get(`${c.var.caller} ${batchId}`);
    // Its sender will take it for lost, so a copy that is still on its way must not end a tick.
    if (!answer) order.markReplaced(batchId);
    return jsonText(c, await found(answer, "answer kept for the batch", batchId));
  });

  routes.post(ROUTES.runTicks.path, (c) =>
    bodies.withJson(c.env.incoming, async (body) => {
      if (settings.clock !== "manual")
        throw new HttpError("realtime_clock", "Only a worker started with --clock manual ticks on request");
      return jsonText(c, await queue.enqueue({ kind: "ticks", ...valid(bodySchema(ROUTES.runTicks), body) }));
    }),
  );

  routes.post(ROUTES.reloadManifests.path, (c) =>
    bodies.withJson(
      c.env.incoming,
      async (body) => {
        const request = valid(bodySchema(ROUTES.reloadManifests), body);
        const reload = await reloader.reload(request);
        if ("refused" in reload) {
          log.warn({ actor: request.actor, problem: reload.message }, "The manifests were not reloaded");
          throw new HttpError(reload.refused, reload.message);
        }
        if (reload.tick !== null) log.info({ actor: request.actor, tick: reload.tick }, "The manifests were reloaded");
        return c.json(reload);
      },
      {},
    ),
  );

  routes.post(ROUTES.injectFault.path, (c) => {
    if (!settings.allowFaults)
      throw new HttpError("not_found", "Only a worker started with --allow-faults takes faults");
    return bodies.withJson(c.env.incoming, (body) => {
      const fault = valid(bodySchema(ROUTES.injectFault), body);
      ticker.tell({ kind: "fault", fault });
      return c.json({ armed: fault.fault });
    });
  });

  return routes;
}
