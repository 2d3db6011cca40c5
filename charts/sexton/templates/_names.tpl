{{/* What every object's name starts with. */}}
{{- define "sexton.prefix" -}}
{{ .Release.Name }}{{ if not (contains "sexton" .Release.Name) }}-sexton{{ end }}
{{- end }}

{{- define "sexton.releaseLabels" -}}
app.kubernetes.io/name: sexton
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Never for a pod, which would then restart at each new version of the chart. */}}
{{- define "sexton.labels" -}}
{{ include "sexton.releaseLabels" . }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* Given (list $ "world") or (list $ "console"), the labels of all such pods. */}}
{{- define "sexton.componentLabels" -}}
{{ include "sexton.releaseLabels" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "sexton.ports" -}}
console: 3000
worker: 4600
reader: 4601
replica: 4602
{{- end }}

{{/*
The worlds and the console are each a "site": a StatefulSet of one pod, with a Service, a data folder and a replica.
A site is its values, and the fields that these two templates add.
*/}}
{{- define "sexton.worlds" -}}
{{- range $entry := .Values.worlds }}
{{- $world := mergeOverwrite (deepCopy $.Values.worldDefaults) (deepCopy $entry) }}
{{- /* Merged, two kinds of volume would make one that is neither. */}}
{{- if hasKey $entry "manifests" }}{{ $_ := set $world "manifests" $entry.manifests }}{{ end }}
{{- $name := $entry.name | default $entry.id }}
{{- $selector := include "sexton.componentLabels" (list $ "world") | fromYaml }}
- {{ merge (dict
      "name" $name
      "objectName" (printf "%s-%s" (include "sexton.prefix" $) $name)
      "selector" (set $selector "sexton/world" $name)
      "dataDir" "/data/world"
      "servers" (list "worker" "reader")
    ) $world | toJson }}
{{- end }}
{{- end }}

{{- define "sexton.console" -}}
{{ merge (dict
    "objectName" (printf "%s-console" (include "sexton.prefix" .))
    "selector" (include "sexton.componentLabels" (list . "console") | fromYaml)
    "dataDir" "/data/console"
    "servers" (list "console")
  ) .Values.console | toJson }}
{{- end }}

{{/* The console's variable for the token of a world that has a Secret of its own. */}}
{{- define "sexton.tokenVariable" -}}
SEXTON_STAFF_TOKEN_{{ .name | upper | replace "-" "_" }}
{{- end }}
