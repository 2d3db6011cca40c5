import { RowBuilder } from "@grafana/grafana-foundation-sdk/dashboard";
import { dashboard } from "./frame.ts";
import { chart, figure, light } from "./panels.ts";
import { ONE_WORLD } from "./queries.ts";

const { gauge, perMinute, secondsSince } = ONE_WORLD;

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
      query: `abs(${gauge("ledger_imbalance")})`,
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
      description: "Each failed retry has a row in the audit log.",
      series: { "{{outcome}}": perMinute("retry_jobs_total", "outcome") },
    }),
  )
  .withPanel(
    chart({
      title: "Database size",
      description: "It levels off once pruning has begun.",
      unit: "bytes",
      series: { database: gauge("database_bytes") },
    }),
  );
