global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files:
  - alerts.yaml

scrape_configs:
  # SextonWorkerDown looks for this job's name.
  - job_name: sexton
    static_configs:
      # One address for each world's worker. Its metrics say which world it is.
      - targets:
          - worker:4600

  # Each `sexton replica run`, such as replica:4602. SextonReplicaDown looks for this job's name.
  - job_name: sexton-replica
    static_configs:
      - targets: []

  # A console that has a worlds file. SextonConsoleDown looks for this job's name.
  - job_name: sexton-console
    static_configs:
      - targets: []
