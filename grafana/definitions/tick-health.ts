import { RowBuilder } from "@grafana/grafana-foundation-sdk/dashboard";
import { dashboard } from "./frame.ts";
import { chart, figure, heatmap, light } from "./panels.ts";
import { ONE_WORLD, TICK_BUDGET_SECONDS } from "./queries.ts";

const { gauge, metric, perMinute, perSecond, quantile, secondsSince } = ONE_WORLD;

const percentiles = (histogram: string) => ({
  p50: quantile(0.5, histogram),
  p90: quantile(0.9, histogram),
  p99: quantile(0.99, histogram),
});

export const tickHealth = dashboard({
  uid: "sexton-tick-health",
  title: "Tick health",
  description: "Is one world keeping up with its 600 ms tick, and if not, where is the time going?",
  worlds: "one",
})
  .withPanel(
    light({
      title: "World",
      description: "Loaded, ticking and committing.",
      query: gauge("ready"),
      on: "Ready",
      off: "Not ready",
    }),
  )
  .withPanel(
    figure({
      title: "Wait for a tick",
      description:
        "The last tick's age at the last scrape. Under 0.6 s is normal. 0 while a game that drives the clock is silent.",
      unit: "s",
      query: `0 * (${gauge("game_silent_seconds")} > 0) or ${secondsSince("last_tick_timestamp_seconds")}`,
      amberAt: 1.2,
      redAt: 5,
    }),
  )
  .withPanel(
    figure({
      title: "Tick p99",
      description: "Commit included.",
      unit: "s",
      query: quantile(0.99, "tick_duration_seconds"),
      amberAt: 0.48,
      redAt: TICK_BUDGET_SECONDS,
    }),
  )
  .withPanel(
    figure({
      title: "Overruns",
      description: "Ticks over 600 ms in the time range shown.",
      query: `round(sum by (world) (increase(${metric("tick_overruns_total")}[$__range])))`,
      amberAt: 1,
    }),
  )
  .withPanel(
    figure({
      title: "Game silent for",
      description: "Since its last command, or on the game's clock since it stopped ending ticks.",
      unit: "s",
      query: `(${gauge("game_silent_seconds")} and ${gauge("game_clock")} == 1) or ${secondsSince("last_command_timestamp_seconds")}`,
      amberAt: 60,
    }),
  )
  .withPanel(
    figure({ title: "Players online", description: "Joined, and not yet left.", query: gauge("players_online") }),
  )

  .withRow(new RowBuilder("Ticks"))
  .withPanel(
    chart({
      title: "Tick duration",
      description: "Commit included. The red line is the 600 ms budget.",
      unit: "s",
      series: percentiles("tick_duration_seconds"),
      limit: TICK_BUDGET_SECONDS,
    }),
  )
  .withPanel(
    heatmap({
      title: "Every tick",
      description: "Ticks a second, by duration. A single slow tick shows here when percentiles hide it.",
      buckets: perSecond("tick_duration_seconds_bucket", "le"),
    }),
  )
  .withPanel(
    chart({
      title: "Mean tick by phase",
      description: "`commit` and `save` wait for the disk; the others are the simulation.",
      unit: "s",
      stacked: true,
      series: {
        "{{phase}}": `${perSecond("tick_phase_duration_seconds_sum", "phase")} / scalar(${perSecond("ticks_total")})`,
      },
    }),
  )
  .withPanel(
    chart({
      title: "Phase p99",
      description: "Which phase makes the slow ticks slow.",
      unit: "s",
      series: { "{{phase}}": quantile(0.99, "tick_phase_duration_seconds", "phase") },
    }),
  )
  .withPanel(
    chart({
      title: "Lateness",
      description: "How long after its due time a tick began. Late ticks that are also short mean a starved process.",
      unit: "s",
      series: percentiles("tick_lateness_seconds"),
    }),
  )
  .withPanel(
    chart({
      title: "Ticks a minute",
      description: "A world that keeps up runs 100, or as many as its game ends.",
      series: { ticks: perMinute("ticks_total"), overruns: perMinute("tick_overruns_total") },
    }),
  )

  .withRow(new RowBuilder("Load"))
  .withPanel(
    chart({
      title: "Commands",
      description: "By type, refused ones included.",
      unit: "ops",
      stacked: true,
      series: { "{{type}}": `${perSecond("commands_total", "type")} > 0` },
    }),
  )
  .withPanel(
    chart({
      title: "Outcomes",
      description: "`ok`, or the code of the refusal.",
      unit: "ops",
      stacked: true,
      series: { "{{outcome}}": `${perSecond("commands_total", "outcome")} > 0` },
    }),
  )
  .withPanel(
    chart({
      title: "Command latency",
      width: 8,
      description: "From arrival to a durable answer. Waiting up to 600 ms for the next tick is normal.",
      unit: "s",
      series: percentiles("command_latency_seconds"),
    }),
  )
  .withPanel(
    chart({
      title: "Backlog",
      description: "Commands that wait for a tick. At 100,000, more are refused.",
      width: 8,
      series: { waiting: gauge("commands_waiting") },
    }),
  )
  .withPanel(
    chart({
      title: "Broken commands a minute",
      description: "Each hit a bug, changed nothing and has a `COMMAND_BROKEN` row in the audit log.",
      width: 8,
      series: { broken: perMinute("broken_commands_total") },
    }),
  )

  .withRow(new RowBuilder("Process"))
  .withPanel(
    chart({
      title: "Event loop delay",
      description: "Of the thread that answers HTTP.",
      unit: "s",
      width: 8,
      series: { p99: gauge("nodejs_eventloop_lag_p99_seconds"), max: gauge("nodejs_eventloop_lag_max_seconds") },
    }),
  )
  .withPanel(
    chart({
      title: "Memory",
      description: "Resident memory is the whole process's. The heap is that of the thread that answers HTTP.",
      unit: "bytes",
      width: 8,
      series: { resident: gauge("process_resident_memory_bytes"), heap: gauge("nodejs_heap_size_used_bytes") },
    }),
  )
  .withPanel(
    chart({
      title: "CPU",
      description: "All threads. 100% is one core.",
      unit: "percentunit",
      width: 8,
      series: { used: perSecond("process_cpu_seconds_total") },
    }),
  );
