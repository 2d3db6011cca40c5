{{- /* Nothing in a world's objects may depend on another world, or adding one would restart it. */}}
{{- range $world := include "sexton.worlds" . | fromYamlArray }}
{{- $worker := dict
      "name" "worker"
      "args" (list "worker")
      "readyPath" "/readyz"
      "env" $world.env
      "secrets" (dict "SEXTON_GAME_TOKEN" $world.tokensSecret "SEXTON_STAFF_TOKEN" $world.tokensSecret) }}
{{- $reader := dict
      "name" "reader"
      "args" (list "reader")
      "env" (dict)
      "secrets" (dict "SEXTON_STAFF_TOKEN" $world.tokensSecret) }}
{{- with $world.redisSecret }}{{ $_ := set $worker.secrets "REDIS_URL" . }}{{ end }}

{{- $volumes := dict }}
{{- with $world.manifests }}
{{- $_ := set $worker.env "SEXTON_MANIFESTS" (.path | default "/manifests") }}
{{- with .volume }}
{{- $_ := set $volumes "manifests" . }}
{{- $_ := set $worker "mounts" (dict "manifests" "/manifests") }}
{{- end }}
{{- end }}
---
{{ include "sexton.site" (dict "root" $ "site" $world "containers" (list $worker $reader) "volumes" $volumes) }}
{{- end }}
