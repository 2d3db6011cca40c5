{{- /* What values.schema.json can't check, or can't explain. This renders nothing. */}}
{{- $values := .Values }}
{{- $worlds := include "sexton.worlds" . | fromYamlArray }}
{{- $console := include "sexton.console" . | fromJson }}
{{- $problems := list }}

{{- range $problem, $applies := dict
  "image.repository is empty. Build the Dockerfile, push the image, and name it here." (not $values.image.repository)
  "worlds is empty. List at least one, as in worlds: [{id: main}]." (not $worlds)
  "replica.url is empty. Give s3://BUCKET/PATH, or set replica.enabled to false." (and $values.replica.enabled (not $values.replica.url))
  "replica.credentialsSecret is empty. Name a Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY." (and $values.replica.enabled (not $values.replica.credentialsSecret))
  "ingress.host is empty. The console needs a host name of its own." (and $values.ingress.enabled (not $values.ingress.host))
  "networkPolicy.ingressController is empty, so the Ingress could not reach the console." (and $values.networkPolicy.enabled $values.ingress.enabled (not $values.networkPolicy.ingressController))
  "networkPolicy.prometheus is empty, so Prometheus could scrape nothing." (and $values.networkPolicy.enabled $values.serviceMonitor.enabled (not $values.networkPolicy.prometheus))
}}
{{- if $applies }}{{ $problems = append $problems $problem }}{{ end }}
{{- end }}

{{- $taken := dict "id console" "the console" "name console" "the console" }}
{{- range $index, $world := $worlds }}
{{- $entry := printf "worlds[%d]" $index }}
{{- $id := printf "id %s" (lower .id) }}
{{- $name := printf "name %s" .name }}
{{- if hasKey $taken $id }}
{{- $problems = append $problems (printf "%s has the id %q, which is taken by %s." $entry .id (get $taken $id)) }}
{{- else if hasKey $taken $name }}
{{- $problems = append $problems (printf "%s has the name %q, which is taken by %s." $entry .name (get $taken $name)) }}
{{- else if not (regexMatch "^[a-z0-9]([a-z0-9-]*[a-z0-9])?$" .name) }}
{{- $problems = append $problems (printf "%s: %q can't name a Kubernetes object. Give the entry a `name` of lower-case letters, digits and dashes." $entry .name) }}
{{- end }}
{{- $_ := merge $taken (dict $id $entry $name $entry) }}
{{- if not .tokensSecret }}
{{- $problems = append $problems (printf "%s has no tokensSecret. Name a Secret with SEXTON_GAME_TOKEN and SEXTON_STAFF_TOKEN, there or in worldDefaults." $entry) }}
{{- end }}
{{- end }}

{{- range $site := append $worlds $console }}
{{- /* Past this, the API server accepts a StatefulSet but none of its pods, whose revision label would be too long. */}}
{{- if gt (len .objectName) 52 }}
{{- $problems = append $problems (printf "%s is longer than a StatefulSet's 52 characters. Shorten the release's name, or give the world a shorter `name`." .objectName) }}
{{- end }}
{{- range $variable, $_ := .env }}
{{- if regexMatch "^(SEXTON_(GAME|STAFF)_TOKEN.*|SEXTON_OIDC_CLIENT_SECRET|REDIS_URL|AWS_.*)$" $variable }}
{{- $problems = append $problems (printf "%s doesn't belong in env. Secrets are given by name, in tokensSecret, redisSecret, console.oidcSecret and replica.credentialsSecret." $variable) }}
{{- else if regexMatch "^SEXTON_(DATA|HOST|WORLDS?|MANIFESTS|WORKER_URL|(.*_)?PORT|REPLICA_.*)$" $variable }}
{{- $problems = append $problems (printf "%s doesn't belong in env, since the chart sets it." $variable) }}
{{- end }}
{{- end }}
{{- /* The API server would refuse this too, but only after Helm had changed the other worlds. */}}
{{- with lookup "apps/v1" "StatefulSet" $.Release.Namespace .objectName | dig "metadata" "annotations" "sexton/storage" "" }}
{{- if ne . (toJson $site.storage) }}
{{- $problems = append $problems (printf "%s was made with the storage %s, and a StatefulSet's can't change. Keep that in its entry, or see \"Growing a volume\" in docs/kubernetes.md." $site.objectName .) }}
{{- end }}
{{- end }}
{{- end }}

{{- with $problems }}{{ fail (printf "\n- %s" (uniq . | join "\n- ")) }}{{ end }}
