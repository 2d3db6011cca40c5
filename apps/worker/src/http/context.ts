import type { HttpBindings } from "@hono/node-server";
import type { WorkerKey } from "@sexton/protocol";
import type { Caller, CatalogIndex } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import type { Context } from "hono";
import type { Logger } from "pino";
import type { Health } from "../health.ts";
import type { KeyUses } from "../keys/key-uses.ts";
import type { Metrics } from "../metrics/metrics.ts";
import type { WorkerSettings } from "../settings.ts";
import type { TickerLink } from "../ticker/ticker-link.ts";

/** What the routes work with. */
export interface Services {
  settings: WorkerSettings;
  /** Read-only, so whatever it shows is durable. */
  db: Db;
  /** The one that the world runs on now. */
  catalog: () => CatalogIndex;
  ticker: TickerLink;
  health: Health;
  metrics: Metrics;
  keyUses: KeyUses;
  log: Logger;
}

export interface Api {
  Bindings: HttpBindings;
  Variables: { caller: Caller; key?: WorkerKey };
}

/** Answers with JSON that is already text. */
export function jsonText(c: Context<Api>, json: string): Response {
  return c.body(json, 200, { "Content-Type": "application/json" });
}
