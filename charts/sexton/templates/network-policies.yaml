{{- /* A rule with no peers would let everyone in, so it is left out. */}}
{{- define "sexton.allow" }}
{{- if first . }}
    - from: {{ toJson (first .) }}
      ports:
        {{- range rest . }}
        - port: {{ . }}
        {{- end }}
{{- end }}
{{- end }}

{{- with .Values.networkPolicy }}
{{- if .enabled }}
{{- $policy := . }}
{{- $ports := include "sexton.ports" $ | fromYaml }}
{{- $pods := dict }}
{{- range list "world" "console" }}
{{- $_ := set $pods . (dict "podSelector" (dict "matchLabels" (include "sexton.componentLabels" (list $ .) | fromYaml))) }}
{{- end }}
{{- range $component, $peer := $pods }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "sexton.prefix" $ }}-{{ $component }}
  labels: {{- include "sexton.labels" $ | nindent 4 }}
spec:
  podSelector: {{ toJson $peer.podSelector }}
  policyTypes: [Ingress{{ if $policy.egress }}, Egress{{ end }}]
  ingress:
    {{- if eq $component "world" }}
    {{- include "sexton.allow" (list (list $pods.console) $ports.worker $ports.reader) }}
    {{- include "sexton.allow" (list $policy.gameServers $ports.worker) }}
    {{- include "sexton.allow" (list $policy.prometheus $ports.worker $ports.replica) }}
    {{- else }}
    {{- include "sexton.allow" (list $policy.ingressController $ports.console) }}
    {{- include "sexton.allow" (list $policy.prometheus $ports.console $ports.replica) }}
    {{- end }}
  {{- with $policy.egress }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    {{- if eq $component "console" }}
    - to: [{{ toJson $pods.world }}]
      ports: [{port: {{ $ports.worker }}}, {port: {{ $ports.reader }}}]
    {{- end }}
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}
