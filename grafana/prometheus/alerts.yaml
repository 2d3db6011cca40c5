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

      - alert: SextonTicksStalled
        expr: timestamp(sexton_last_tick_timestamp_seconds) - sexton_last_tick_timestamp_seconds > 5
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

      - alert: SextonGameSilent
        expr: |
          timestamp(sexton_last_command_timestamp_seconds) - sexton_last_command_timestamp_seconds > 60
          and sexton_players_online > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: World {{ $labels.world }} has players online, but its game server sends no commands.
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

      - alert: SextonRetryQueueUnreachable
        expr: sexton_retry_queue_up == 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: World {{ $labels.world }} can't reach its retry queue.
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

  - name: sexton-items
    rules:
      - alert: SextonLedgerImbalance
        expr: sexton_ledger_imbalance != 0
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
