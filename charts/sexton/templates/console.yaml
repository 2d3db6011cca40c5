{{- $site := include "sexton.console" . | fromJson }}
{{- $ports := include "sexton.ports" . | fromYaml }}
{{- $console := dict
      "name" "console"
      "args" (list "console")
      "readyPath" "/healthz"
      "env" (set $site.env "SEXTON_WORLDS" "/etc/sexton/worlds.json")
      "secrets" (dict)
      "mounts" (dict "worlds" "/etc/sexton") }}
{{- with $site.oidcSecret }}{{ $_ := set $console.secrets "SEXTON_OIDC_CLIENT_SECRET" . }}{{ end }}
{{- if and .Values.ingress.enabled (not $console.env.SEXTON_PUBLIC_URL) }}
{{- $_ := set $console.env "SEXTON_PUBLIC_URL" (printf "https://%s" .Values.ingress.host) }}
{{- end }}

{{- /* The console follows this file as it runs, so only a world with a Secret of its own restarts it. */}}
{{- $entries := list }}
{{- range include "sexton.worlds" . | fromYamlArray }}
{{- $host := printf "http://%s.%s.svc" .objectName $.Release.Namespace }}
{{- $entry := dict "id" .id "workerUrl" (printf "%s:%v" $host $ports.worker) "readerUrl" (printf "%s:%v" $host $ports.reader) }}
{{- if ne .tokensSecret $.Values.worldDefaults.tokensSecret }}
{{- $_ := set $entry "tokenVariable" (include "sexton.tokenVariable" .) }}
{{- end }}
{{- $_ := set $console.secrets ($entry.tokenVariable | default "SEXTON_STAFF_TOKEN") .tokensSecret }}
{{- $entries = append $entries $entry }}
{{- end }}
{{- $file := printf "%s-worlds" (include "sexton.prefix" .) -}}

apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $file }}
  labels: {{- include "sexton.labels" . | nindent 4 }}
data:
  worlds.json: | {{- toPrettyJson $entries | nindent 4 }}
---
{{ include "sexton.site" (dict
    "root" $
    "site" $site
    "containers" (list $console)
    "volumes" (dict "worlds" (dict "configMap" (dict "name" $file)))) }}
