import { DashboardLinkBuilder } from "@grafana/grafana-foundation-sdk/dashboard";
import { dashboard } from "./frame.ts";
import { chart, light } from "./panels.ts";
import { MANY_WORLDS, TICK_BUDGET_SECONDS } from "./queries.ts";

const { gauge, imbalance, metric, perMinute, quantile } = MANY_WORLDS;

const byWorld = (query: string) => ({ "{{world}}": query });

/** A worker that is down reports nothing, so a world seen in the last hour but not now counts as 0. */
const zeroWhenGone = (query: string) => `${query} or 0 * max by (world) (last_over_time(${metric("ready")}[1h]))`;

const linkTo = (title: string, uid: string) => [
  new DashboardLinkBuilder(title).url(
    `/d/${uid}?var-world=\${__field.labels.world}&\${datasource:queryparam}&\${__url_time_range}`,
  ),
];
const toTickHealth = linkTo("Tick health", "sexton-tick-health");
const toItems = linkTo("Items and persistence", "sexton-items");

export const allWorlds = dashboard({
  uid: "sexton-worlds",
  title: "All worlds",
  description: "Which world needs attention? Click a tile or a line to open it.",
  worlds: "many",
})
  .withPanel(
    light({
      title: "Worlds",
      description: "Answering, ticking and committing.",
      width: 24,
      query: zeroWhenGone(gauge("ready")),
      on: "Ready",
      off: "Down",
    }).dataLinks(toTickHealth),
  )
  .withPanel(
    light({
      title: "Ledgers",
      description: "Whether holdings matched the ledger at the last recount.",
      width: 12,
      query: `${imbalance} == bool 0`,
      on: "Balanced",
      off: "Imbalance",
    }).dataLinks(toItems),
  )
  .withPanel(
    light({
      title: "Retry queues",
      description: "All down at once points to the Redis that they share.",
      width: 12,
      query: gauge("retry_queue_up"),
      on: "Up",
      off: "Down",
    }).dataLinks(toItems),
  )
  .withPanel(
    chart({
      title: "Tick p99",
      description: "The red line is the 600 ms budget.",
      unit: "s",
      limit: TICK_BUDGET_SECONDS,
      series: byWorld(quantile(0.99, "tick_duration_seconds")),
    }).dataLinks(toTickHealth),
  )
  .withPanel(
    chart({
      title: "Overruns a minute",
      description: "Ticks over 600 ms.",
      series: byWorld(perMinute("tick_overruns_total")),
    }).dataLinks(toTickHealth),
  )
  .withPanel(
    chart({
      title: "Players online",
      description: "Stacked, so the top edge is the whole game.",
      width: 8,
      stacked: true,
      series: byWorld(gauge("players_online")),
    }).dataLinks(toTickHealth),
  )
  .withPanel(
    chart({
      title: "Deaths a minute",
      description: "In all zones.",
      width: 8,
      series: byWorld(perMinute("deaths_total")),
    }).dataLinks(toItems),
  )
  .withPanel(
    chart({
      title: "Ground",
      description: "Stacks on the ground, as a share of each world's cap.",
      unit: "percentunit",
      width: 8,
      limit: 1,
      series: byWorld(`${gauge("ground_items")} / ${gauge("ground_items_limit")}`),
    }).dataLinks(toItems),
  )
  .withPanel(
    chart({
      title: "Failed writes a minute",
      description: "Commits and saves.",
      series: byWorld(perMinute("persist_failures_total")),
    }).dataLinks(toItems),
  )
  .withPanel(
    chart({
      title: "Skipped retries a minute",
      description: "Failed saves that found the retry queue full or unavailable.",
      series: byWorld(perMinute("retries_skipped_total")),
    }).dataLinks(toItems),
  )
  .withPanel(
    chart({
      title: "Free disk",
      description: "On the volume of each data folder.",
      unit: "bytes",
      series: byWorld(gauge("disk_free_bytes")),
    }).dataLinks(toItems),
  )
  .withPanel(
    chart({
      title: "Resident memory",
      description: "Of each worker.",
      unit: "bytes",
      series: byWorld(gauge("process_resident_memory_bytes")),
    }).dataLinks(toTickHealth),
  );
