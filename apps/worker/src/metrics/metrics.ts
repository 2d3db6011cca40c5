import { type Census, TICK_PHASES } from "@sexton/db";
import type { WorkerStatus } from "@sexton/protocol";
import { COMMAND_TYPES, DESTRUCTION_CAUSES, ZONE_TYPES } from "@sexton/protocol";
import { type Rules, type SinkName, type SourceName, TICK_MS } from "@sexton/sim";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { DAY_MS } from "../disk/forecast.ts";
import type { RetryOutcome } from "../retry-queue/index.ts";
import type { TickReport } from "../ticker/protocol.ts";

const PREFIX = "sexton_";
/** A quantile is a guess between two bounds, so each threshold of an alert must be a bound. */
const TICK_BUCKETS = [
  0.001, 0.0025, 0.005, 0.01, 0.02, 0.04, 0.06, 0.1, 0.15, 0.2, 0.3, 0.4, 0.48, 0.5, 0.6, 0.9, 1.2, 2.5, 5, 10,
];
const LATENCY_BUCKETS = [0.01, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9, 1.2, 2.5, 5, 10, 30];
/** prom-client names these gauges as if they were counters, which promtool refuses. */
const MISNAMED_DEFAULTS = ["handles", "requests", "resources"].map((kind) => `${PREFIX}nodejs_active_${kind}_total`);

const SOURCES: SourceName[] = ["grant", "exchange", "spawn", "loot", "gather", "recreated", "minted", "compensation"];
const SINKS: SinkName[] = ["consumed", "exchange", "confiscated", ...DESTRUCTION_CAUSES];

/** What the gauges are read from at each scrape. */
export interface Readings {
  status: WorkerStatus;
  census: Census;
  rules: Rules;
  fenced: boolean;
}

const seconds = (ms: number | null | undefined) => (ms ?? 0) / 1000;

const GAUGES: Record<string, [help: string, read: (readings: Readings) => number]> = {
  ready: ["1 while the world is loaded, ticking and able to commit", ({ status }) => Number(status.problem === null)],
  last_tick_timestamp_seconds: ["When the last tick ended", ({ status }) => seconds(status.lastTickAtMs)],
  last_command_timestamp_seconds: [
    "When a game server last sent a command",
    ({ status }) => seconds(status.lastCommandAtMs),
  ],
  game_clock: ["1 if the world ticks when its game says so", ({ status }) => Number(status.clock === "game")],
  game_silent_seconds: [
    "On the game's clock, how long the game has been silent. Otherwise 0",
    ({ status }) => seconds(status.nowMs - (status.gameSilentSinceMs ?? status.nowMs)),
  ],
  commands_waiting: ["Commands that wait for a tick", ({ status }) => status.commandsWaiting],
  players_online: ["Players who are online", ({ census }) => census.playersOnline],
  death_locks: ["Death locks that are open", ({ census }) => census.deathLocks],
  gravestones: ["Gravestones that stand", ({ census }) => census.gravestones],
  ground_items: ["Stacks on the ground", ({ census }) => census.groundItems],
  ground_items_limit: ["The most stacks that the ground holds", ({ rules }) => rules.maxGroundItems],
  resources_depleted: ["Resource nodes that are depleted", ({ census }) => census.resourcesDepleted],
  hops_fenced: ["1 from a restore until the fleet check lets players hop again", ({ fenced }) => Number(fenced)],
  retry_queue_depth: ["Jobs in the persist-retry queue", ({ status }) => status.retryQueue.depth],
  retry_queue_limit: ["The most jobs that the persist-retry queue takes", ({ status }) => status.retryQueue.limit],
  retry_queue_up: [
    "1 while the persist-retry queue can be reached and written to",
    ({ status }) => Number(status.retryQueue.up),
  ],
  unsaved_players: ["Players whose last save failed", ({ status }) => status.unsavedPlayers],
  ledger_imbalance: [
    "Units by which what is stored differs from the ledger",
    ({ status }) => status.ledgerCheck?.imbalance ?? 0,
  ],
  ledger_check_timestamp_seconds: [
    "When the ledger was last recounted",
    ({ status }) => seconds(status.ledgerCheck?.atMs),
  ],
  database_bytes: ["Size of the world's database with its WAL", ({ status }) => status.databaseBytes],
  disk_free_bytes: ["Free space on the data folder's disk", ({ status }) => status.diskFreeBytes],
  database_growth_bytes_per_second: [
    "How fast the database grew over the last day, after pruning. 0 while there is too little history to tell",
    ({ status }) => (status.diskForecast?.bytesPerDay ?? 0) / seconds(DAY_MS),
  ],
  disk_left_seconds: [
    "Until that growth fills the disk. +Inf if there is none, or while there is too little history to tell",
    ({ status }) => seconds(status.diskForecast?.leftMs ?? Number.POSITIVE_INFINITY),
  ],
  log_filling_seconds: [
    "Until the log is first pruned, which ends most of that growth. 0 from then on, or with too little history",
    ({ status }) => seconds(status.diskForecast?.logFillsForMs),
  ],
};

export type Metrics = ReturnType<typeof createMetrics>;

export function createMetrics(worldId: string, read: () => Readings) {
  const registry = new Registry();
  registry.setDefaultLabels({ world: worldId });
  collectDefaultMetrics({ register: registry, prefix: PREFIX });
  for (const name of MISNAMED_DEFAULTS) registry.removeSingleMetric(name);

  const options = (name: string, help: string, labelNames: string[] = []) => ({
    name: PREFIX + name,
    help,
    labelNames,
    registers: [registry],
  });
  const histogram = (name: string, help: string, buckets: number[], ...labels: string[]) =>
    new Histogram({ ...options(name, help, labels), buckets });
  /** Known series start at 0, so that the first event shows as a rise. */
  const counter = (name: string, help: string, label: string, values: readonly string[]) => {
    const created = new Counter(options(name, help, [label]));
    for (const value of values) created.labels(value).inc(0);
    return created;
  };

  const tickDuration = histogram(
    "tick_duration_seconds",
    "How long ticks take, commit and save included",
    TICK_BUCKETS,
  );
  const phaseDuration = histogram(
    "tick_phase_duration_seconds",
    "How long each phase of a tick takes",
    TICK_BUCKETS,
    "phase",
  );
  const lateness = histogram("tick_lateness_seconds", "How long after their due time ticks begin", TICK_BUCKETS);
  const commandLatency = histogram(
    "command_latency_seconds",
    "From queueing a request to its durable answer",
    LATENCY_BUCKETS,
  );
  const ticks = new Counter(options("ticks_total", "Ticks committed"));
  const overruns = new Counter(options("tick_overruns_total", "Ticks that took longer than 600 ms"));
  const commands = new Counter(
    options("commands_total", "Commands answered, by type and by ok or refusal code", ["type", "outcome"]),
  );
  const broken = new Counter(options("broken_commands_total", "Commands that hit a bug, and were refused for it"));
  const deaths = counter("deaths_total", "Player deaths, without test deaths", "zone", ZONE_TYPES);
  const destroyed = counter(
    "items_destroyed_total",
    "Units that despawned, were evicted, found no room or were reclaimed",
    "cause",
    DESTRUCTION_CAUSES,
  );
  const valueCreated = counter("value_created_total", "Value created, without tests and imports", "source", SOURCES);
  const valueDestroyed = counter("value_destroyed_total", "Value destroyed, without tests", "sink", SINKS);
  const persistFailures = counter(
    "persist_failures_total",
    "Failed tick commits, and failed saves of a player",
    "phase",
    ["commit", "save"],
  );
  const retryJobs = counter("retry_jobs_total", "Persist-retry jobs that ran", "outcome", ["succeeded", "failed"]);
  const retriesSkipped = counter(
    "retries_skipped_total",
    "Failed saves that got no retry, because the queue was full or unavailable",
    "reason",
    ["full", "unavailable"],
  );
  const gauges = Object.entries(GAUGES).map(([name, [help, value]]) => ({
    gauge: new Gauge(options(name, help)),
    value,
  }));
  for (const phase of TICK_PHASES) phaseDuration.zero({ phase });
  for (const type of COMMAND_TYPES) commands.labels(type, "ok").inc(0);

  return {
    contentType: registry.contentType,

    scrape(): Promise<string> {
      const readings = read();
      for (const { gauge, value } of gauges) gauge.set(value(readings));
      return registry.metrics();
    },

    ticked({ timing, counts, saveFailures, brokenCommands }: TickReport): void {
      ticks.inc();
      if (timing.durationMs > TICK_MS) overruns.inc();
      tickDuration.observe(seconds(timing.durationMs));
      lateness.observe(seconds(timing.latenessMs));
      for (const phase of TICK_PHASES) phaseDuration.labels(phase).observe(seconds(timing.phasesMs[phase]));
      for (const [type, outcomes] of counts.commands)
        for (const [outcome, count] of outcomes) commands.labels(type, outcome).inc(count);
      for (const [zone, count] of counts.deaths) deaths.labels(zone).inc(count);
      for (const [cause, units] of counts.destroyedUnits) destroyed.labels(cause).inc(units);
      for (const [source, value] of counts.value.created) valueCreated.labels(source).inc(value);
      for (const [sink, value] of counts.value.destroyed) valueDestroyed.labels(sink).inc(value);
      persistFailures.labels("save").inc(saveFailures);
      broken.inc(brokenCommands);
    },

    answered: (latencyMs: number) => commandLatency.observe(seconds(latencyMs)),
    commitFailed: () => persistFailures.labels("commit").inc(),

    retryEnded(outcome: RetryOutcome): void {
      const ran = outcome === "succeeded" || outcome === "failed";
      (ran ? retryJobs : retriesSkipped).labels(outcome).inc();
      if (outcome === "failed") persistFailures.labels("save").inc();
    },
  };
}
