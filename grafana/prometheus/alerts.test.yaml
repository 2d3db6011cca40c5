# Run with `promtool test rules grafana/prometheus/alerts.test.yaml`.
# Cases read ALERTS, so that each also shows that no other alert fired, and rewording a summary breaks none.
rule_files:
  - alerts.yaml

evaluation_interval: 5s

tests:
  - name: SextonWorkerDown fires when a worker stops answering
    interval: 5s
    input_series:
      - series: up{job="sexton", instance="worker:4600"}
        values: 1 1 0x10
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 40s
        exp_samples:
          - { labels: '{alertname="SextonWorkerDown"}', value: 1 }

  - name: SextonWorkerDown is silent for a quick restart, or another job's target
    interval: 5s
    input_series:
      - series: up{job="sexton", instance="worker:4600"}
        values: 1 1 0 0 0 1x5
      - series: up{job="node", instance="worker:4600"}
        values: 0x10
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20s
        exp_samples: []

  - name: SextonTicksStalled fires when the last tick stays where it was
    interval: 5s
    input_series:
      - series: sexton_last_tick_timestamp_seconds{world="w1"}
        values: 0 5 10x10
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30s
        exp_samples:
          - { labels: '{alertname="SextonTicksStalled"}', value: 1 }

  - name: SextonTicksStalled is silent for ticks that keep coming, however rarely they are scraped
    interval: 1m
    input_series:
      - series: sexton_last_tick_timestamp_seconds{world="w1"}
        values: 0+60x5
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 2m50s
        exp_samples: []

  - name: SextonTickNearBudget fires when one tick in twenty is over budget
    interval: 1m
    input_series:
      - series: sexton_tick_duration_seconds_bucket{world="w1", le="0.4"}
        values: 0+95x10
      - series: sexton_tick_duration_seconds_bucket{world="w1", le="0.6"}
        values: 0+95x10
      - series: sexton_tick_duration_seconds_bucket{world="w1", le="1"}
        values: 0+100x10
      - series: sexton_tick_duration_seconds_bucket{world="w1", le="+Inf"}
        values: 0+100x10
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - { labels: '{alertname="SextonTickNearBudget"}', value: 1 }

  - name: SextonTickNearBudget is silent for a single slow tick
    interval: 1m
    input_series:
      - series: sexton_tick_duration_seconds_bucket{world="w1", le="0.4"}
        values: 0+100x3 399+100x6
      - series: sexton_tick_duration_seconds_bucket{world="w1", le="0.6"}
        values: 0+100x3 399+100x6
      - series: sexton_tick_duration_seconds_bucket{world="w1", le="1"}
        values: 0+100x10
      - series: sexton_tick_duration_seconds_bucket{world="w1", le="+Inf"}
        values: 0+100x10
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: []

  - name: SextonTickNearBudget fires when ticks take just over 480 ms
    interval: 1m
    input_series:
      - series: sexton_tick_duration_seconds_bucket{world="w1", le="0.4"}
        values: 0x10
      - series: sexton_tick_duration_seconds_bucket{world="w1", le="0.48"}
        values: 0x10
      - series: sexton_tick_duration_seconds_bucket{world="w1", le="0.5"}
        values: 0+100x10
      - series: sexton_tick_duration_seconds_bucket{world="w1", le="+Inf"}
        values: 0+100x10
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - { labels: '{alertname="SextonTickNearBudget"}', value: 1 }

  - name: SextonTickNearBudget is silent for ticks that take just under 480 ms
    interval: 1m
    input_series:
      - series: sexton_tick_duration_seconds_bucket{world="w1", le="0.4"}
        values: 0x10
      - series: sexton_tick_duration_seconds_bucket{world="w1", le="0.48"}
        values: 0+100x10
      - series: sexton_tick_duration_seconds_bucket{world="w1", le="0.5"}
        values: 0+100x10
      - series: sexton_tick_duration_seconds_bucket{world="w1", le="+Inf"}
        values: 0+100x10
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: []

  - name: SextonCommandBrokeInvariant fires when one command does
    interval: 1m
    input_series:
      - series: sexton_broken_commands_total{world="w1"}
        values: 0x19 1x5
      - series: sexton_process_start_time_seconds{world="w1"}
        values: 0x25
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="SextonCommandBrokeInvariant"}', value: 1 }

  - name: SextonCommandBrokeInvariant fires when one does so before the worker's first scrape
    interval: 1m
    input_series:
      - series: sexton_broken_commands_total{world="w1"}
        values: 1x5
      - series: sexton_process_start_time_seconds{world="w1"}
        values: 0x5
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 1m
        exp_samples:
          - { labels: '{alertname="SextonCommandBrokeInvariant"}', value: 1 }

  - name: SextonCommandBrokeInvariant is silent for a new worker with none, and for one long past
    interval: 1m
    input_series:
      - series: sexton_broken_commands_total{world="w1"}
        values: 0 0 1x20
      - series: sexton_process_start_time_seconds{world="w1"}
        values: 0x22
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 1m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: SextonGameSilent fires when players are online and commands stop
    interval: 1m
    input_series:
      - series: sexton_last_command_timestamp_seconds{world="w1"}
        values: 0 60x5
      - series: sexton_players_online{world="w1"}
        values: 40x6
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - { labels: '{alertname="SextonGameSilent"}', value: 1 }

  - name: SextonGameSilent is silent for an empty world
    interval: 1m
    input_series:
      - series: sexton_last_command_timestamp_seconds{world="w1"}
        values: 0 60x5
      - series: sexton_players_online{world="w1"}
        values: 0x6
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples: []

  - name: SextonGameSilent fires when a game that drives the clock ends no ticks, which is no stall
    interval: 5s
    input_series:
      - series: sexton_game_clock{world="w1"}
        values: 1x40
      - series: sexton_last_tick_timestamp_seconds{world="w1"}
        values: 0 5x40
      - series: sexton_last_command_timestamp_seconds{world="w1"}
        values: 0 5x40
      - series: sexton_players_online{world="w1"}
        values: 40x40
      - series: sexton_ready{world="w1"}
        values: 1x40
      - series: sexton_game_silent_seconds{world="w1"}
        values: 0 0+5x40
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples:
          - { labels: '{alertname="SextonGameSilent"}', value: 1 }

  - name: SextonTicksStalled fires when a game waits for the tick that it ended, which is no silence
    interval: 5s
    input_series:
      - series: sexton_game_clock{world="w1"}
        values: 1x40
      - series: sexton_last_tick_timestamp_seconds{world="w1"}
        values: 0 5x40
      - series: sexton_last_command_timestamp_seconds{world="w1"}
        values: 0 5x40
      - series: sexton_players_online{world="w1"}
        values: 40x40
      - series: sexton_ready{world="w1"}
        values: 1 0x40
      - series: sexton_game_silent_seconds{world="w1"}
        values: 0x40
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples:
          - { labels: '{alertname="SextonTicksStalled"}', value: 1 }

  - name: SextonGameSilent is silent for a game that ends ticks with no commands in them
    interval: 5s
    input_series:
      - series: sexton_game_clock{world="w1"}
        values: 1x40
      - series: sexton_last_tick_timestamp_seconds{world="w1"}
        values: 0+5x40
      - series: sexton_last_command_timestamp_seconds{world="w1"}
        values: 0 5x40
      - series: sexton_players_online{world="w1"}
        values: 40x40
      - series: sexton_ready{world="w1"}
        values: 1x40
      - series: sexton_game_silent_seconds{world="w1"}
        values: 0x40
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: []

  - name: SextonCommitsFailing fires when a commit fails
    interval: 5s
    input_series:
      - series: sexton_persist_failures_total{world="w1", phase="commit"}
        values: 0 0 1 2
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 15s
        exp_samples:
          - { labels: '{alertname="SextonCommitsFailing"}', value: 1 }

  - name: SextonCommitsFailing is silent for old failures, and failed saves
    interval: 5s
    input_series:
      - series: sexton_persist_failures_total{world="w1", phase="commit"}
        values: 3x3
      - series: sexton_persist_failures_total{world="w1", phase="save"}
        values: 0+5x3
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 15s
        exp_samples: []

  - name: SextonRetryQueueNearFull fires when the queue was nearly full at one scrape
    interval: 1m
    input_series:
      - series: sexton_retry_queue_depth{world="w1"}
        values: 0 85 0 0
      - series: sexton_retry_queue_limit{world="w1"}
        values: 100x3
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples:
          - { labels: '{alertname="SextonRetryQueueNearFull"}', value: 1 }

  - name: SextonRetryQueueNearFull is silent for a queue with room
    interval: 1m
    input_series:
      - series: sexton_retry_queue_depth{world="w1"}
        values: 0 79 20 0
      - series: sexton_retry_queue_limit{world="w1"}
        values: 100x3
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: []

  - name: SextonRetriesSkipped fires when the queue was full, and when it was unavailable
    interval: 1m
    input_series:
      - series: sexton_retries_skipped_total{world="w1", reason="full"}
        values: 0 0 50 50
      - series: sexton_retries_skipped_total{world="w1", reason="unavailable"}
        values: 0 1 1 1
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 1m
        exp_samples:
          - { labels: '{alertname="SextonRetriesSkipped"}', value: 1 }
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples:
          - { labels: '{alertname="SextonRetriesSkipped"}', value: 2 }

  - name: SextonRetriesSkipped is silent for old ones, and a restart
    interval: 1m
    input_series:
      - series: sexton_retries_skipped_total{world="w1", reason="full"}
        values: 50x3
      - series: sexton_retries_skipped_total{world="w1", reason="unavailable"}
        values: 4 4 0 0
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: []

  - name: SextonRetryQueueUnreachable fires when the queue stays down
    interval: 10s
    input_series:
      - series: sexton_retry_queue_up{world="w1"}
        values: 1 0x10
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 90s
        exp_samples:
          - { labels: '{alertname="SextonRetryQueueUnreachable"}', value: 1 }

  - name: SextonRetryQueueUnreachable is silent for a short outage
    interval: 10s
    input_series:
      - series: sexton_retry_queue_up{world="w1"}
        values: 1 0 0 0 0 1
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 40s
        exp_samples: []

  - name: SextonPlayersUnsaved fires when saves keep failing
    interval: 1m
    input_series:
      - series: sexton_unsaved_players{world="w1"}
        values: 0 3x5
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - { labels: '{alertname="SextonPlayersUnsaved"}', value: 1 }

  - name: SextonPlayersUnsaved is silent for a save that works at a later try
    interval: 1m
    input_series:
      - series: sexton_unsaved_players{world="w1"}
        values: 0 3 0 2 2 0
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples: []

  - name: SextonDiskLow fires when under 2 GiB is free
    interval: 1m
    input_series:
      - series: sexton_disk_free_bytes{world="w1"}
        values: 1e9x15
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 11m
        exp_samples:
          - { labels: '{alertname="SextonDiskLow"}', value: 1 }

  - name: SextonDiskLow is silent for plenty of room that shrinks slowly
    interval: 1m
    input_series:
      - series: sexton_disk_free_bytes{world="w1"}
        values: 50e9-1e6x30
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: SextonDiskLow fires when the disk will be full within six hours
    interval: 1m
    input_series:
      - series: sexton_disk_free_bytes{world="w1"}
        values: 50e9-5e8x30
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="SextonDiskLow"}', value: 1 }

  - name: SextonDiskFilling fires when under a week is left
    interval: 1m
    input_series:
      - series: sexton_disk_left_seconds{world="w1"}
        values: 500000x40
      - series: sexton_log_filling_seconds{world="w1"}
        values: 0x40
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 31m
        exp_samples:
          - { labels: '{alertname="SextonDiskFilling"}', value: 1 }

  - name: SextonDiskFilling is silent for over a week left
    interval: 1m
    input_series:
      - series: sexton_disk_left_seconds{world="w1"}
        values: 700000x40
      - series: sexton_log_filling_seconds{world="w1"}
        values: 0x40
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 31m
        exp_samples: []

  - name: SextonDiskFilling is silent for a young world whose log will be pruned in time
    interval: 1m
    input_series:
      - series: sexton_disk_left_seconds{world="w1"}
        values: 500000x40
      - series: sexton_log_filling_seconds{world="w1"}
        values: 100000x40
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 31m
        exp_samples: []

  - name: SextonDiskFilling fires when the log of a young world will fill the disk first
    interval: 1m
    input_series:
      - series: sexton_disk_left_seconds{world="w1"}
        values: 90000x40
      - series: sexton_log_filling_seconds{world="w1"}
        values: 100000x40
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 31m
        exp_samples:
          - { labels: '{alertname="SextonDiskFilling"}', value: 1 }

  - name: SextonLedgerImbalance fires when the recount finds a difference
    interval: 1m
    input_series:
      - series: sexton_ledger_imbalance{world="w1"}
        values: 0 1
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 1m
        exp_samples:
          - { labels: '{alertname="SextonLedgerImbalance"}', value: 1 }

  - name: SextonLedgerImbalance is silent for a balanced ledger
    interval: 1m
    input_series:
      - series: sexton_ledger_imbalance{world="w1"}
        values: 0 0
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 1m
        exp_samples: []

  - name: SextonLedgerImbalance fires when the worker is down or has yet to recount, until a recount balances
    interval: 1m
    input_series:
      - series: sexton_ledger_imbalance{world="w1", instance="a"}
        values: 7 7 stale _x9 0 0 0 0
      - series: sexton_ledger_check_timestamp_seconds{world="w1", instance="a"}
        values: 1 60 stale _x9 0 0 0 900
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - { labels: '{alertname="SextonLedgerImbalance"}', value: 1 }
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 14m
        exp_samples:
          - { labels: '{alertname="SextonLedgerImbalance"}', value: 1 }
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples: []

  - name: SextonLedgerImbalance is silent for a world that moved to another address and balanced there
    interval: 1m
    input_series:
      - series: sexton_ledger_imbalance{world="w1", instance="a"}
        values: 7 7 stale
      - series: sexton_ledger_check_timestamp_seconds{world="w1", instance="a"}
        values: 1 60 stale
      - series: sexton_ledger_imbalance{world="w1", instance="b"}
        values: _ _ 0 0
      - series: sexton_ledger_check_timestamp_seconds{world="w1", instance="b"}
        values: _ _ 0 180
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: []

  - name: SextonLedgerUnchecked fires when the recount stops
    interval: 1m
    input_series:
      - series: sexton_ledger_check_timestamp_seconds{world="w1"}
        values: 0 60x100
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 100m
        exp_samples:
          - { labels: '{alertname="SextonLedgerUnchecked"}', value: 1 }

  - name: SextonLedgerUnchecked is silent for a recount that keeps running
    interval: 1m
    input_series:
      - series: sexton_ledger_check_timestamp_seconds{world="w1"}
        values: 0+60x100
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 100m
        exp_samples: []

  - name: SextonGroundNearCap fires when the ground is over nine tenths full
    interval: 1m
    input_series:
      - series: sexton_ground_items{world="w1"}
        values: 60000x3
      - series: sexton_ground_items_limit{world="w1"}
        values: 65536x3
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples:
          - { labels: '{alertname="SextonGroundNearCap"}', value: 1 }

  - name: SextonGroundNearCap is silent for a ground that is merely busy
    interval: 1m
    input_series:
      - series: sexton_ground_items{world="w1"}
        values: 58000x3
      - series: sexton_ground_items_limit{world="w1"}
        values: 65536x3
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples: []
