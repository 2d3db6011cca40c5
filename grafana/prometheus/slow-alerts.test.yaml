# Cases that span many hours, and would take minutes at the interval of alerts.test.yaml.
rule_files:
  - alerts.yaml
evaluation_interval: 5m

tests:
  - name: SextonValueSurge fires when a source has paid double for an hour
    interval: 5m
    input_series:
      - series: sexton_value_created_total{world="w1", source="grant"}
        values: 0+20000x156 3160000+40000x16
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 14h15m
        exp_samples:
          - { labels: '{alertname="SextonValueSurge"}', value: 1 }

  - name: SextonValueSurge is silent for a steady source, a restart, a small source and a compensation
    interval: 5m
    input_series:
      - series: sexton_value_created_total{world="w1", source="grant"}
        values: 0+200000x160 0+200000x12
      - series: sexton_value_created_total{world="w1", source="spawn"}
        values: 0+10x156 20000+20000x16
      - series: sexton_value_created_total{world="w1", source="compensation"}
        values: 0x162 9000000x10
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 14h15m
        exp_samples: []

  - name: SextonValueSurge is silent for a young world
    interval: 5m
    input_series:
      - series: sexton_value_created_total{world="w1", source="grant"}
        values: 0+20000x36 800000+80000x16
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 4h15m
        exp_samples: []
