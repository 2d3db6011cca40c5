{{- with .Values.prometheusRule }}
{{- if .enabled }}
{{- $alerts := $.Files.Get "alerts.yaml" }}
{{- with .runbookUrl }}{{ $alerts = replace "docs/runbook.md" . $alerts }}{{ end }}
{{- $groups := (fromYaml $alerts).groups | required "The chart's alerts.yaml must be a link to grafana/prometheus/alerts.yaml. Check out with core.symlinks=true." -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "sexton.prefix" $ }}
  labels: {{- merge (include "sexton.labels" $ | fromYaml) .labels | toYaml | nindent 4 }}
spec:
  groups: {{- toYaml $groups | nindent 4 }}
{{- end }}
{{- end }}
