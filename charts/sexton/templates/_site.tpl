{{/* Given a dict of root, site, containers (each as sexton.container takes it, the main one first) and volumes. */}}
{{- define "sexton.site" -}}
{{- $values := .root.Values }}
{{- $site := .site }}
{{- $here := pick . "root" "site" }}
{{- $labels := merge (include "sexton.labels" .root | fromYaml) $site.selector }}
{{- $access := include "sexton.replicaAccess" $here | fromYaml }}
{{- $ports := include "sexton.ports" . | fromYaml }}

{{- $containers := .containers }}
{{- $servers := $site.servers }}
{{- if $values.replica.enabled }}
{{- $containers = append $containers (merge (dict "name" "replica" "args" (list "replica" "run")) $access) }}
{{- $servers = append $servers "replica" }}
{{- end }}
{{- if $site.maintenance }}
{{- $main := first $containers }}
{{- $idle := dict "name" "maintenance" "sizedAs" $main.name "command" (list "sleep") "args" (list "infinity") }}
{{- $containers = list (merge $idle (pick $main "env" "secrets" "mounts" | deepCopy) $access) }}
{{- end -}}

apiVersion: v1
kind: Service
metadata:
  name: {{ $site.objectName }}
  labels: {{- toYaml $labels | nindent 4 }}
spec:
  selector: {{- toYaml $site.selector | nindent 4 }}
  {{- /*
  A pod is ready only when all its containers are, and there is no other pod to turn to. Staff need the reader most when
  the worker is down, and a game must not lose its worker because the reader or the replica is restarting.
  */}}
  publishNotReadyAddresses: true
  ports:
    {{- range $servers }}
    - {name: {{ . }}, port: {{ get $ports . }}, targetPort: {{ . }}}
    {{- end }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $site.objectName }}
  labels: {{- toYaml $labels | nindent 4 }}
  {{- /* As it was written, for refusals.yaml to compare: the API server turns the claim's 1024Gi into 1Ti. */}}
  annotations:
    sexton/storage: {{ toJson $site.storage | quote }}
spec:
  replicas: 1
  serviceName: {{ $site.objectName }}
  {{- /* OrderedReady would never replace a pod that isn't ready, even with the settings that mend it. */}}
  podManagementPolicy: Parallel
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  selector:
    matchLabels: {{- toYaml $site.selector | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (dict) $site.selector $site.podLabels | toYaml | nindent 8 }}
      annotations: {{- merge (dict "kubectl.kubernetes.io/default-container" (first $containers).name) $site.podAnnotations | toYaml | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      {{- /* A Service named sexton-worker would otherwise set SEXTON_WORKER_PORT, to a URL. */}}
      enableServiceLinks: false
      {{- /* The worker finishes its tick, and then the replica uploads it. `sleep` would wait out the whole time. */}}
      terminationGracePeriodSeconds: {{ $site.maintenance | ternary 1 60 }}
      securityContext: {{ toJson $values.podSecurityContext }}
      {{- with $values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- range $field, $value := pick $site "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- if $value }}
      {{ $field }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      {{- if and $values.replica.enabled (not $site.maintenance) }}
      initContainers:
        {{- $restore := merge (dict "name" "restore" "args" (list "replica" "restore" "--if-empty")) $access }}
        {{- include "sexton.container" (merge $restore $here) | nindent 8 }}
      {{- end }}
      containers:
        {{- range $containers }}
        {{- include "sexton.container" (merge . $here) | nindent 8 }}
        {{- end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        {{- range $name, $source := .volumes }}
        - {{ merge (dict "name" $name) $source | toJson }}
        {{- end }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $site.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests:
            storage: {{ $site.storage.size }}
{{- end }}
