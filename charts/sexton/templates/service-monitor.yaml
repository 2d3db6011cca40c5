{{- with .Values.serviceMonitor }}
{{- if .enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "sexton.prefix" $ }}
  labels: {{- merge (include "sexton.labels" $ | fromYaml) .labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "sexton.releaseLabels" $ | nindent 6 }}
  endpoints:
    {{- /* The alerts and the dashboards look for these jobs. */}}
    {{- range $port, $job := dict "worker" "sexton" "replica" "sexton-replica" "console" "sexton-console" }}
    - port: {{ $port }}
      interval: {{ $.Values.serviceMonitor.interval }}
      honorLabels: true
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ $job }}}
        {{- /* Unlike its address, a pod's name outlasts a restart, and says which world is down. */}}
        - {action: replace, targetLabel: instance, sourceLabels: [__meta_kubernetes_pod_name]}
    {{- end }}
{{- end }}
{{- end }}
