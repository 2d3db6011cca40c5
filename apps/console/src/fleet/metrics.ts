// The console's metrics. Their labels are worlds and kinds, and never anything of a player's.
import { Counter, Gauge, Registry } from "prom-client";
import type { FleetServices } from "../server/services";
import { type Check, findingsOf } from "./findings";
import { readWorldHealth } from "./health";

const PREFIX = "sexton_fleet_";

function countFindings({ findings, parcels, duplicates }: Check): Record<string, number> {
  const count = (wanted: string) => findings.filter(({ kind }) => kind === wanted).length;
  return {
    in_two_worlds: count("two"),
    in_no_world: count("none"),
    tie: count("tie"),
    parcel: parcels.length,
    duplicate_instance: duplicates.length,
  };
}

/** Made afresh for each scrape, so that a world which has left the worlds file leaves no series behind. */
async function collect(services: FleetServices): Promise<Registry> {
  const registry = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = []) =>
    new Gauge({ name: PREFIX + name, help, labelNames, registers: [registry] });

  const up = gauge("world_up", "1 while that part of a world answers the console", ["world", "part"]);
  const fenced = gauge("world_fenced", "1 from a world's restore until the fleet has been mended", ["world"]);
  const ask = async (world: FleetServices["worlds"][number]) => ({
    world: world.id,
    ...(await readWorldHealth(world)),
  });
  for (const { world, worker, reader } of await Promise.all(services.worlds.map(ask))) {
    up.set({ world, part: "worker" }, Number(worker !== null));
    up.set({ world, part: "reader" }, Number(reader !== null));
    if (reader) fenced.set({ world }, Number(reader.fenced));
  }

  const { complete, parcels } = findingsOf(services);
  const { startedAtMs = 0, endedAtMs = 0 } = complete ?? {};
  const findings = gauge("check_findings", "What the last check that reached every world found", ["kind"]);
  for (const [kind, count] of Object.entries(complete ? countFindings(complete) : {})) findings.set({ kind }, count);
  gauge("check_last_success_timestamp_seconds", "When a check last reached every world, or 0").set(endedAtMs / 1000);
  gauge("check_duration_seconds", "How long that check took").set((endedAtMs - startedAtMs) / 1000);
  gauge("parcels_waiting", "Deliveries and parcels that can't go on to their player yet").set(parcels.waiting);
  const help = "Parcels that this console has carried";
  new Counter({ name: `${PREFIX}parcels_carried_total`, help, registers: [registry] }).inc(parcels.carried);
  return registry;
}

/** It needs no sign-in, and so isn't served at the public address. Prometheus asks the console's own. */
export async function respondWithMetrics(services: FleetServices, headers: Headers): Promise<Response> {
  const { publicUrl } = services.settings;
  if (!services.hasWorldsFile)
    return new Response("Only a console with a worlds file has metrics. The worker has its own.", { status: 404 });
  const hosts = [headers.get("host"), headers.get("x-forwarded-host")].map((host) => host?.toLowerCase());
  if (publicUrl && hosts.some((host) => host?.replace(/:(80|443)$/, "") === new URL(publicUrl).host))
    return new Response("Metrics are not served at the public address.", { status: 404 });
  const registry = await collect(services);
  return new Response(await registry.metrics(), { headers: { "Content-Type": registry.contentType } });
}
