# The alerts of replicas and of the fleet, tested as in alerts.test.yaml.
rule_files:
  - alerts.yaml

evaluation_interval: 1m

tests:
  - name: SextonReplicaLagging fires when uploads stop
    interval: 1m
    input_series:
      - series: sexton_replica_lag_seconds{world="w1", file="world"}
        values: 1+60x10
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - { labels: '{alertname="SextonReplicaLagging"}', value: 1 }

  - name: SextonReplicaLagging is silent for an outage that ends within three minutes
    interval: 1m
    input_series:
      - series: sexton_replica_lag_seconds{world="w1", file="world"}
        values: 1 61 121 1 1
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: []

  - name: SextonReplicaDown fires when its supervisor stops answering
    interval: 1m
    input_series:
      - series: up{job="sexton-replica", instance="replica:4602"}
        values: 1 0x5
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - { labels: '{alertname="SextonReplicaDown"}', value: 1 }

  - name: SextonReplicaDown is silent for a restart
    interval: 1m
    input_series:
      - series: up{job="sexton-replica", instance="replica:4602"}
        values: 1 0 0 1
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples: []

  - name: SextonReplicaSuperseded fires when an old machine comes back, even for one scrape
    interval: 1m
    input_series:
      - series: sexton_replica_superseded{world="w1"}
        values: 0 1 stale
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - { labels: '{alertname="SextonReplicaSuperseded"}', value: 1 }

  - name: SextonReplicaSuperseded is silent for the owner
    interval: 1m
    input_series:
      - series: sexton_replica_superseded{world="w1"}
        values: 0x5
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples: []

  - name: SextonLitestreamRestarting fires when it dies again and again
    interval: 1m
    input_series:
      - series: sexton_replica_litestream_restarts_total{world="w1"}
        values: 0+1x5
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples:
          - { labels: '{alertname="SextonLitestreamRestarting"}', value: 1 }

  - name: SextonLitestreamRestarting is silent for one death
    interval: 1m
    input_series:
      - series: sexton_replica_litestream_restarts_total{world="w1"}
        values: 0 0 1x5
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples: []

  - name: SextonLitestreamOutdated fires when an old one is in use
    interval: 1m
    input_series:
      - series: sexton_replica_litestream_outdated{world="w1"}
        values: 1x12
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 11m
        exp_samples:
          - { labels: '{alertname="SextonLitestreamOutdated"}', value: 1 }

  - name: SextonLitestreamOutdated is silent for a new one
    interval: 1m
    input_series:
      - series: sexton_replica_litestream_outdated{world="w1"}
        values: 0x12
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 11m
        exp_samples: []

  - name: SextonConsoleDown fires when the console stops answering
    interval: 1m
    input_series:
      - series: up{job="sexton-console", instance="console:3000"}
        values: 1 0x8
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 7m
        exp_samples:
          - { labels: '{alertname="SextonConsoleDown"}', value: 1 }

  - name: SextonConsoleDown is silent for an upgrade
    interval: 1m
    input_series:
      - series: up{job="sexton-console", instance="console:3000"}
        values: 1 0 0 0 1
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: []

  - name: SextonWorldUnreachable fires when a reader stays out of reach
    interval: 1m
    input_series:
      - series: sexton_fleet_world_up{world="w1", part="reader"}
        values: 1 0x8
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 7m
        exp_samples:
          - { labels: '{alertname="SextonWorldUnreachable"}', value: 1 }

  - name: SextonWorldUnreachable is silent for a restart
    interval: 1m
    input_series:
      - series: sexton_fleet_world_up{world="w1", part="reader"}
        values: 1 0 0 0 1
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: []

  - name: SextonWorldFenced fires when a restored world is not mended
    interval: 1m
    input_series:
      - series: sexton_fleet_world_fenced{world="w1"}
        values: 0 1x8
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 7m
        exp_samples:
          - { labels: '{alertname="SextonWorldFenced"}', value: 1 }

  - name: SextonWorldFenced is silent for a restore that is mended at once
    interval: 1m
    input_series:
      - series: sexton_fleet_world_fenced{world="w1"}
        values: 0 1 1 0x5
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 7m
        exp_samples: []

  - name: SextonFleetFindings fires when a finding lasts
    interval: 1m
    input_series:
      - series: sexton_fleet_check_findings{kind="in_two_worlds"}
        values: 0 1x15
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 12m
        exp_samples:
          - { labels: '{alertname="SextonFleetFindings"}', value: 1 }

  - name: SextonFleetFindings is silent for a finding that the next check no longer has
    interval: 1m
    input_series:
      - series: sexton_fleet_check_findings{kind="in_two_worlds"}
        values: 0 1x5 0x10
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: []

  - name: SextonFleetUnchecked fires when no check has reached every world for half an hour
    interval: 1m
    input_series:
      - series: sexton_fleet_check_last_success_timestamp_seconds
        values: 60x40
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 33m
        exp_samples:
          - { labels: '{alertname="SextonFleetUnchecked"}', value: 1 }

  - name: SextonFleetUnchecked is silent for a check every five minutes
    interval: 5m
    input_series:
      - series: sexton_fleet_check_last_success_timestamp_seconds
        values: 0+300x10
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples: []

  - name: SextonParcelsWaiting fires when a delivery waits for an hour
    interval: 1m
    input_series:
      - series: sexton_fleet_parcels_waiting
        values: 1x70
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 62m
        exp_samples:
          - { labels: '{alertname="SextonParcelsWaiting"}', value: 1 }

  - name: SextonParcelsWaiting is silent for one that is carried
    interval: 1m
    input_series:
      - series: sexton_fleet_parcels_waiting
        values: 1x10 0x60
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 62m
        exp_samples: []
