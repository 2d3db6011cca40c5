import { RowBuilder } from "@grafana/grafana-foundation-sdk/dashboard";
import { dashboard } from "./frame.ts";
import { chart, figure, light } from "./panels.ts";
import { ONE_WORLD } from "./queries.ts";

const { gauge, imbalance, metric, perMinute, perSecond, secondsSince } = ONE_WORLD;

export const itemsAndPersistence = dashboard({
  uid: "sexton-items",
  title: "Items and persistence",
  description: "Where one world's items are going, and whether all of it is reaching the disk.",
  worlds: "one",
})
  .withPanel(
    figure({
      title: "Ledger imbalance",
      description: "Anything but 0 means that holdings and the ledger disagree.",
      query: imbalance,
      redAt: 1,
    }),
  )
  .withPanel(
    figure({
      title: "Last ledger check",
      description: "The age of the recount behind the imbalance.",
      unit: "s",
      query: secondsSince("ledger_check_timestamp_seconds"),
      amberAt: 3600,
    }),
  )
  .withPanel(
    figure({
      title: "Unsaved players",
      description: "Their items are safe in the ledger, but their saved holdings are behind it.",
      query: gauge("unsaved_players"),
      amberAt: 1,
    }),
  )
  .withPanel(
    light({
      title: "Retry queue",
      description: "Ticks carry on without it.",
      query: gauge("retry_queue_up"),
      on: "Up",
      off: "Down",
    }),
  )
  .withPanel(
    figure({
      title: "Ground",
      description: "Stacks on the ground, as a share of the cap.",
      unit: "percentunit",
      query: `${gauge("ground_items")} / ${gauge("ground_items_limit")}`,
      amberAt: 0.9,
      redAt: 1,
    }),
  )
  .withPanel(
    figure({
      title: "Disk free",
      description: "On the volume of the data folder.",
      unit: "bytes",
      query: gauge("disk_free_bytes"),
    }),
  )

  .withRow(new RowBuilder("Items"))
  .withPanel(
    chart({
      title: "Deaths a minute",
      description: "By zone. A spike beside slow ticks suggests an incident restore.",
      stacked: true,
      series: { "{{zone}}": perMinute("deaths_total", "zone") },
    }),
  )
  .withPanel(
    chart({
      title: "Open deaths",
      description: "A lock stays until the death's items are settled.",
      series: { "death locks": gauge("death_locks"), gravestones: gauge("gravestones") },
    }),
  )
  .withPanel(
    chart({
      title: "Ground against its cap",
      description: "At the cap, what a death drops is destroyed as `ground_full`.",
      width: 8,
      series: { stacks: gauge("ground_items"), cap: gauge("ground_items_limit") },
    }),
  )
  .withPanel(
    chart({
      title: "Destroyed a minute",
      description: "`despawned` is ordinary play. `evicted` and `ground_full` mean that a cap was hit.",
      width: 8,
      stacked: true,
      series: { "{{cause}}": perMinute("items_destroyed_total", "cause") },
    }),
  )
  .withPanel(
    chart({
      title: "Depleted resources",
      description: "Nodes that wait to respawn.",
      width: 8,
      series: { depleted: gauge("resources_depleted") },
    }),
  )

  .withRow(new RowBuilder("Economy"))
  .withPanel(
    chart({
      title: "Value created a minute",
      description: "By source. The console's Economy page has the reasons, items and players behind a rise.",
      stacked: true,
      series: { "{{source}}": perMinute("value_created_total", "source") },
    }),
  )
  .withPanel(
    chart({
      title: "Value destroyed a minute",
      description: "By sink. While it stays below what is created, the world grows richer.",
      stacked: true,
      series: { "{{sink}}": perMinute("value_destroyed_total", "sink") },
    }),
  )

  .withRow(new RowBuilder("Persistence"))
  .withPanel(
    chart({
      title: "Failed writes a minute",
      description: "A failed `commit` holds the world still. A failed `save` is tried again.",
      series: { "{{phase}}": perMinute("persist_failures_total", "phase") },
    }),
  )
  .withPanel(
    chart({
      title: "Retry queue against its limit",
      description: "One job for each player whose save failed after a death.",
      series: {
        jobs: gauge("retry_queue_depth"),
        limit: gauge("retry_queue_limit"),
        "unsaved players": gauge("unsaved_players"),
      },
    }),
  )
  .withPanel(
    chart({
      title: "Retries a minute",
      description: "Each one that failed or was skipped has a row in the audit log.",
      series: {
        "{{outcome}}": perMinute("retry_jobs_total", "outcome"),
        "skipped, queue {{reason}}": perMinute("retries_skipped_total", "reason"),
      },
    }),
  )
  .withPanel(
    chart({
      title: "Database size",
      description: "Its growth slows once pruning has begun.",
      unit: "bytes",
      series: { database: gauge("database_bytes") },
    }),
  )

  .withRow(new RowBuilder("Replica and hops"))
  .withPanel(
    chart({
      title: "Replica lag",
      description: "The most that losing the disk now would lose. Empty without `sexton replica run`.",
      unit: "s",
      series: { "{{file}}": `max by (file) (${metric("replica_lag_seconds")})` },
    }),
  )
  .withPanel(
    chart({
      title: "Hops a minute",
      description: "By outcome, repeats included.",
      width: 8,
      series: {
        "out, {{outcome}}": `60 * ${perSecond("commands_total", "outcome", 'type="player.transferOut"')}`,
        "in, {{outcome}}": `60 * ${perSecond("commands_total", "outcome", 'type="player.transferIn"')}`,
      },
    }),
  )
  .withPanel(
    light({
      title: "Hops",
      description: "A restored world refuses them until `sexton fleet check --mend` has run.",
      query: `1 - ${gauge("hops_fenced")}`,
      on: "Open",
      off: "Fenced",
    }).height(8),
  );
