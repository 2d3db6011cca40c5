// The routes that go to the ticker.
import { admit } from "@sexton/sim";
import { Hono } from "hono";
import { z } from "zod";
import { faultSchema } from "../engine/faults.ts";
import type { TickerRequest } from "../ticker/protocol.ts";
import { BatchOrder } from "./batch-order.ts";
import { BodyReader } from "./body.ts";
import { type Api, jsonText, type Services } from "./context.ts";
import { HttpError, tooBusy, tooLarge, valid } from "./errors.ts";

const MAX_COMMANDS_PER_REQUEST = 5000;
const MAX_COMMANDS_WAITING = 100_000;

const batchSchema = z.strictObject({ commands: z.custom<unknown[]>(Array.isArray, "must be a list") });
const ticksSchema = z.strictObject({ count: z.int().min(1).max(1_000_000) });

export function writeRoutes({ settings, ticker, health, metrics }: Services): Hono<Api> {
  const routes = new Hono<Api>();
  const bodies = new BodyReader();
  const order = new BatchOrder();

  /** Takes its place in line at once, or throws. Even an empty request counts, since it too waits. */
  function enqueue(request: TickerRequest): Promise<string> {
    const size = request.kind === "commands" ? Math.max(1, request.inputs.length) : 1;
    if (health.commandsWaiting + size > MAX_COMMANDS_WAITING) {
      throw tooBusy(`At most ${MAX_COMMANDS_WAITING.toLocaleString("en")} commands may wait for a tick`);
    }
    health.addWaiting(size);
    return ticker.request(request).finally(() => health.addWaiting(-size));
  }

  routes.post("/commands", (c) =>
    bodies.withJson(c.env.incoming, async (body) => {
      const { commands } = valid(batchSchema, body);
      if (commands.length > MAX_COMMANDS_PER_REQUEST) {
        throw tooLarge(`A request may hold at most ${MAX_COMMANDS_PER_REQUEST.toLocaleString("en")} commands`);
      }
      if (!(await order.mayQueue(c.req.header("sexton-follows")))) {
        throw new HttpError(409, "out_of_order", "The request that this one follows was not queued");
      }
      const { caller } = c.var;
      const queuedAt = performance.now();
      // Emptying the list frees the parsed body, which would otherwise be held for as long as the request waits.
      const answer = enqueue({ kind: "commands", inputs: commands.splice(0).map((raw) => admit(raw, caller)) });
      order.markQueued(c.req.header("sexton-batch"));
      const json = await answer;
      metrics.answered(performance.now() - queuedAt);
      return jsonText(c, json);
    }),
  );

  routes.post("/ticks", (c) =>
    bodies.withJson(c.env.incoming, async (body) => {
      if (settings.clock !== "manual")
        throw new HttpError(409, "realtime_clock", "Only a worker started with --clock manual ticks on request");
      return jsonText(c, await enqueue({ kind: "ticks", ...valid(ticksSchema, body) }));
    }),
  );

  routes.post("/faults", (c) => {
    if (!settings.allowFaults)
      throw new HttpError(404, "not_found", "Only a worker started with --allow-faults takes faults");
    return bodies.withJson(c.env.incoming, (body) => {
      const fault = valid(faultSchema, body);
      ticker.tell({ kind: "fault", fault });
      return c.json({ armed: fault.fault });
    });
  });

  return routes;
}
