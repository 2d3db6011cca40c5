apiVersion: 1

datasources:
  - name: Prometheus
    uid: sexton-prometheus
    type: prometheus
    access: proxy
    url: http://prometheus:9090
    isDefault: true
    jsonData:
      # Prometheus's scrape interval. Grafana sizes the window of every rate from it.
      timeInterval: 5s
