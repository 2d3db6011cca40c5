{{/*
Given a dict of root, site, name, args, env, secrets (a Secret's name for each variable) and mounts.
Settings are variables and not flags, so that a command run with `kubectl exec` has them too.
*/}}
{{- define "sexton.container" -}}
{{- $values := .root.Values }}
{{- $port := get (include "sexton.ports" . | fromYaml) .name }}
{{- $env := merge (dict "SEXTON_DATA" .site.dataDir) .env }}
{{- with .site.id }}{{ $_ := set $env "SEXTON_WORLD" . }}{{ end }}
{{- if $port }}
{{- $_ := set $env "SEXTON_HOST" "0.0.0.0" }}
{{- $_ := set $env (eq .name "console" | ternary "SEXTON_PORT" (printf "SEXTON_%s_PORT" (upper .name))) $port }}
{{- end -}}
- name: {{ .name }}
  image: {{ printf "%s:%s" $values.image.repository (coalesce .site.imageTag $values.image.tag .root.Chart.AppVersion) | quote }}
  imagePullPolicy: {{ $values.image.pullPolicy }}
  {{- with .command }}
  command: {{ toJson . }}
  {{- end }}
  args: {{ toJson .args }}
  env:
    {{- range $name, $value := $env }}
    - name: {{ $name | quote }}
      {{- /* By way of JSON, or a million would be 1e+06. */}}
      value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
    {{- end }}
    {{- range $name, $secret := .secrets }}
    - name: {{ $name }}
      valueFrom:
        secretKeyRef:
          name: {{ $secret | quote }}
          key: {{ hasPrefix "SEXTON_STAFF_TOKEN" $name | ternary "SEXTON_STAFF_TOKEN" $name }}
    {{- end }}
  volumeMounts:
    - {name: data, mountPath: /data}
    - {name: tmp, mountPath: /tmp}
    {{- range $name, $path := .mounts }}
    - {name: {{ $name }}, mountPath: {{ $path }}, readOnly: true}
    {{- end }}
  resources: {{ get .site.resources (.sizedAs | default .name) | default dict | toJson }}
  securityContext: {{ toJson $values.securityContext }}
  terminationMessagePolicy: FallbackToLogsOnError
  {{- if $port }}
  ports:
    - {name: {{ .name }}, containerPort: {{ $port }}}
  {{- /* /healthz answers all through a load or a conversion, so neither has a deadline. */}}
  startupProbe:
    httpGet: {path: /healthz, port: {{ .name }}}
    periodSeconds: 2
    timeoutSeconds: 2
    failureThreshold: 150
  livenessProbe:
    httpGet: {path: /healthz, port: {{ .name }}}
    periodSeconds: 10
    timeoutSeconds: 5
    failureThreshold: 6
  {{- end }}
  {{- with .readyPath }}
  readinessProbe:
    httpGet: {path: {{ . }}, port: {{ $.name }}}
    periodSeconds: 5
    timeoutSeconds: 3
  {{- end }}
{{- end }}

{{/* Given a dict of root and site, the part of a container that leads to the site's replica. */}}
{{- define "sexton.replicaAccess" -}}
{{- with .root.Values.replica }}
{{- if .enabled -}}
env:
  SEXTON_REPLICA_URL: {{ printf "%s/%s" (trimSuffix "/" .url) ($.site.id | default "console") | quote }}
  SEXTON_REPLICA_REGION: {{ .region | quote }}
  SEXTON_REPLICA_KEEP_HOURS: {{ .keepHours }}
  {{- with .endpoint }}
  SEXTON_REPLICA_ENDPOINT: {{ quote . }}
  {{- end }}
secrets:
  AWS_ACCESS_KEY_ID: {{ .credentialsSecret | quote }}
  AWS_SECRET_ACCESS_KEY: {{ .credentialsSecret | quote }}
{{- end }}
{{- end }}
{{- end }}
