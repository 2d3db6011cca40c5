import type { HttpBindings } from "@hono/node-server";
import type { Db } from "@sexton/db";
import type { Caller } from "@sexton/sim";
import type { Context, MiddlewareHandler } from "hono";
import type { Logger } from "pino";
import type { Health } from "../health.ts";
import type { Metrics } from "../metrics/metrics.ts";
import type { WorkerSettings } from "../settings.ts";
import type { TickerLink } from "../ticker/ticker-link.ts";
import { HttpError } from "./errors.ts";

/** What the routes work with. */
export interface Services {
  settings: WorkerSettings;
  /** Read-only, so whatever it shows is durable. */
  db: Db;
  ticker: TickerLink;
  health: Health;
  metrics: Metrics;
  log: Logger;
}

export interface Api {
  Bindings: HttpBindings;
  Variables: { caller: Caller };
}

export const staffOnly: MiddlewareHandler<Api> = (c, next) => {
  if (c.var.caller !== "staff") throw new HttpError(403, "forbidden", "This needs the staff token");
  return next();
};

/** Answers with JSON that is already text. */
export function jsonText(c: Context<Api>, json: string): Response {
  return c.body(json, 200, { "Content-Type": "application/json" });
}
