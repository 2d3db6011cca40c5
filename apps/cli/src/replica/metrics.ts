import { Hono } from "hono";
import { Counter, Gauge, Registry } from "prom-client";
import type { Supervisor } from "./supervisor.ts";

/** `/healthz` says only that the supervisor is alive. A restart would mend no lag, and would upload everything again. */
export function monitoringApp(supervisor: Supervisor, isOutdated: boolean) {
  return new Hono()
    .get("/healthz", (c) => c.json({ alive: true }))
    .get("/metrics", async (c) => {
      const registry = readMetrics(supervisor, isOutdated);
      return c.body(await registry.metrics(), 200, { "Content-Type": registry.contentType });
    });
}

function readMetrics(supervisor: Supervisor, isOutdated: boolean): Registry {
  const registry = new Registry();
  if (supervisor.worldId) registry.setDefaultLabels({ world: supervisor.worldId });
  const options = (name: string, help: string) => ({ name: `sexton_replica_${name}`, help, registers: [registry] });

  const lag = new Gauge({
    ...options("lag_seconds", "Since the last moment whose commits are all known to be in the replica"),
    labelNames: ["file"],
  });
  for (const [file, ms] of supervisor.lagsMs()) lag.labels(file).set(ms / 1000);
  new Gauge(options("superseded", "1 while the replica belongs to another folder")).set(Number(supervisor.shutOut));
  new Gauge(options("litestream_outdated", "1 if Litestream is older than 0.5.15")).set(Number(isOutdated));
  new Counter(options("litestream_restarts_total", "Times that Litestream ended by itself")).inc(supervisor.restarts);
  return registry;
}
