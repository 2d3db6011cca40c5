apiVersion: 1

providers:
  - name: Sexton
    folder: Sexton
    type: file
    options:
      path: /etc/grafana/dashboards
