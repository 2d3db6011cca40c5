# Ages are measured at the scrape, with timestamp(), so that they don't depend on how often Prometheus scrapes.
groups:
  - name: sexton-ticks
    rules:
      - alert: SextonWorkerDown
        expr: up{job="sexton"} == 0
        for: 15s
        labels:
          severity: critical
        annotations:
          summary: The worker at {{ $labels.instance }} is not answering.
          runbook_url: docs/runbook.md#worker-down

      # On the game's clock an old tick may only mean a silent game. The worker knows whether one is overdue.
      - alert: SextonTicksStalled
        expr: |
          timestamp(sexton_last_tick_timestamp_seconds) - sexton_last_tick_timestamp_seconds > 5
          unless (sexton_game_clock == 1 and sexton_ready == 1)
        for: 10s
        labels:
          severity: critical
        annotations:
          summary: World {{ $labels.world }} has stopped ticking.
          runbook_url: docs/runbook.md#ticks-stalled

      - alert: SextonTickNearBudget
        expr: histogram_quantile(0.99, sum by (world, le) (rate(sexton_tick_duration_seconds_bucket[5m]))) > 0.48
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: World {{ $labels.world }} has a tick p99 of {{ $value | humanizeDuration }}, out of 600ms.
          runbook_url: docs/runbook.md#tick-near-budget

      # increase() can't see what a worker counted before its first scrape, which is when a game resends its commands.
      - alert: SextonCommandBrokeInvariant
        expr: |
          increase(sexton_broken_commands_total[15m]) > 0
          or (sexton_broken_commands_total > 0 and time() - sexton_process_start_time_seconds < 15 * 60)
        labels:
          severity: critical
        annotations:
          summary: World {{ $labels.world }} refused a command that hit a bug in Sexton.
          runbook_url: docs/runbook.md#command-broke-an-invariant

      - alert: SextonGameSilent
        expr: |
          sexton_game_silent_seconds > 5
          or (
            timestamp(sexton_last_command_timestamp_seconds) - sexton_last_command_timestamp_seconds > 60
            and sexton_players_online > 0
            unless sexton_game_clock == 1
          )
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: The game server of world {{ $labels.world }} is silent.
          runbook_url: docs/runbook.md#game-silent

  - name: sexton-persistence
    rules:
      - alert: SextonCommitsFailing
        expr: increase(sexton_persist_failures_total{phase="commit"}[1m]) > 0
        labels:
          severity: critical
        annotations:
          summary: World {{ $labels.world }} is failing to commit its ticks, and holds still until it can.
          runbook_url: docs/runbook.md#commits-failing

      # A job lives for under a second, so one full reading is worth remembering.
      - alert: SextonRetryQueueNearFull
        expr: max_over_time(sexton_retry_queue_depth[5m]) / sexton_retry_queue_limit >= 0.8
        labels:
          severity: warning
        annotations:
          summary: The retry queue of world {{ $labels.world }} reached {{ $value | humanizePercentage }} of its limit.
          runbook_url: docs/runbook.md#retry-queue-near-full

      # Counted as it happens, so this also sees a burst or an outage that falls between two scrapes.
      - alert: SextonRetriesSkipped
        expr: increase(sexton_retries_skipped_total[5m]) > 0
        labels:
          severity: warning
        annotations:
          summary: World {{ $labels.world }} did not retry some failed saves, because its queue was {{ $labels.reason }}.
          runbook_url: docs/runbook.md#retries-skipped

      - alert: SextonRetryQueueUnreachable
        expr: sexton_retry_queue_up == 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: World {{ $labels.world }} can't reach its retry queue, or can't write to it.
          runbook_url: docs/runbook.md#retry-queue-unreachable

      - alert: SextonPlayersUnsaved
        expr: sexton_unsaved_players > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: World {{ $labels.world }} can't save the holdings of {{ $value }} players.
          runbook_url: docs/runbook.md#players-unsaved

      - alert: SextonDiskLow
        expr: |
          sexton_disk_free_bytes < 2 * 1024 ^ 3
          or (sexton_disk_free_bytes and predict_linear(sexton_disk_free_bytes[1h], 6 * 3600) < 0)
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: World {{ $labels.world }} is running out of disk, with {{ $value | humanize1024 }}B free.
          runbook_url: docs/runbook.md#disk-low

      # A young world's growth is mostly its log, which stops growing. Until then, only a disk that fills first counts.
      - alert: SextonDiskFilling
        expr: |
          sexton_disk_left_seconds < 7 * 86400
          unless (sexton_disk_left_seconds > sexton_log_filling_seconds and sexton_log_filling_seconds > 0)
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: World {{ $labels.world }} will fill its disk in {{ $value | humanizeDuration }}.
          runbook_url: docs/runbook.md#disk-filling

  - name: sexton-items
    rules:
      # Only what a recount found, and by world, so that a worker at a new address or on a restored folder carries it on.
      - record: world:sexton_ledger_imbalance:recounted
        expr: max by (job, world) (sexton_ledger_imbalance unless sexton_ledger_check_timestamp_seconds == 0)

      # The last finding stands while the worker is down or has yet to recount. A world that is gone for good takes a day.
      - alert: SextonLedgerImbalance
        expr: last_over_time(world:sexton_ledger_imbalance:recounted[1d]) != 0
        labels:
          severity: critical
        annotations:
          summary: The holdings of world {{ $labels.world }} don't match its ledger.
          runbook_url: docs/runbook.md#ledger-imbalance

      # An imbalance of 0 means something only while the recount is running.
      - alert: SextonLedgerUnchecked
        expr: timestamp(sexton_ledger_check_timestamp_seconds) - sexton_ledger_check_timestamp_seconds > 3600
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: World {{ $labels.world }} has stopped recounting its ledger.
          runbook_url: docs/runbook.md#ledger-unchecked

      - alert: SextonGroundNearCap
        expr: sexton_ground_items / sexton_ground_items_limit > 0.9
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: The ground of world {{ $labels.world }} is at {{ $value | humanizePercentage }} of its cap.
          runbook_url: docs/runbook.md#ground-near-cap

      # Without staff's sources, which have no usual rate and are audited.
      - record: world_source:sexton_value_created:increase1h
        expr: sum by (job, world, source) (increase(sexton_value_created_total{source!~"recreated|minted|compensation"}[1h]))

      # Against a busy hour of the day before, once half a day is known, and only if the rise matters to the whole world.
      - alert: SextonValueSurge
        expr: |
          world_source:sexton_value_created:increase1h
            > 1.75 * quantile_over_time(0.9, world_source:sexton_value_created:increase1h[1d] offset 1h)
          and world_source:sexton_value_created:increase1h > 100000
          and world_source:sexton_value_created:increase1h
            > on (job, world) group_left 0.1 * sum by (job, world) (world_source:sexton_value_created:increase1h)
          and last_over_time(world_source:sexton_value_created:increase1h[1d] offset 12h)
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: World {{ $labels.world }} created far more value than usual from {{ $labels.source }} in the last hour.
          runbook_url: docs/runbook.md#value-surge

  - name: sexton-replicas
    rules:
      - alert: SextonReplicaLagging
        expr: sexton_replica_lag_seconds > 60
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: The replica of {{ or $labels.world "the console" }} is {{ $value | humanizeDuration }} behind its {{ $labels.file }} file.
          runbook_url: docs/runbook.md#replica-lagging

      # Litestream ends with its supervisor, and so does the lag metric.
      - alert: SextonReplicaDown
        expr: up{job="sexton-replica"} == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: The replica at {{ $labels.instance }} is not answering.
          runbook_url: docs/runbook.md#replica-down

      # Remembered, since the machine may be gone by the next scrape.
      - alert: SextonReplicaSuperseded
        expr: max_over_time(sexton_replica_superseded[5m]) == 1
        labels:
          severity: critical
        annotations:
          summary: The replica of {{ or $labels.world "the console" }} belongs to another folder than the one at {{ $labels.instance }}.
          runbook_url: docs/runbook.md#replica-superseded

      - alert: SextonLitestreamRestarting
        expr: increase(sexton_replica_litestream_restarts_total[30m]) > 2
        labels:
          severity: warning
        annotations:
          summary: Litestream keeps dying beside {{ or $labels.world "the console" }}, and uploads everything again each time.
          runbook_url: docs/runbook.md#litestream-restarting

      - alert: SextonLitestreamOutdated
        expr: sexton_replica_litestream_outdated == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The replica of {{ or $labels.world "the console" }} is written by a Litestream that may damage it.
          runbook_url: docs/runbook.md#litestream-outdated

  - name: sexton-fleet
    rules:
      - alert: SextonConsoleDown
        expr: up{job="sexton-console"} == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The console at {{ $labels.instance }} is not answering, so nothing checks the fleet.
          runbook_url: docs/runbook.md#console-down

      - alert: SextonWorldUnreachable
        expr: sexton_fleet_world_up == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The console can't reach the {{ $labels.part }} of world {{ $labels.world }}.
          runbook_url: docs/runbook.md#world-unreachable

      - alert: SextonWorldFenced
        expr: sexton_fleet_world_fenced == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: World {{ $labels.world }} was restored, and refuses hops until the fleet is mended.
          runbook_url: docs/runbook.md#world-fenced

      # Two checks, so that a hop which the game is about to finish raises nothing.
      - alert: SextonFleetFindings
        expr: sexton_fleet_check_findings > 0
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: The fleet check has {{ $value }} findings of the kind {{ $labels.kind }}.
          runbook_url: docs/runbook.md#fleet-findings

      # No findings means something only while the check is running.
      - alert: SextonFleetUnchecked
        expr: |
          timestamp(sexton_fleet_check_last_success_timestamp_seconds)
            - sexton_fleet_check_last_success_timestamp_seconds > 20 * 60
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The fleet check has stopped reaching every world.
          runbook_url: docs/runbook.md#fleet-unchecked

      - alert: SextonParcelsWaiting
        expr: sexton_fleet_parcels_waiting > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: Deliveries have not followed their players to another world, {{ $value }} in all.
          runbook_url: docs/runbook.md#parcels-waiting
