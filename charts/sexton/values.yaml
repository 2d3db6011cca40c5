# See docs/kubernetes.md.

image:
  # Required. Build it from the Dockerfile, which adds Litestream, and push it to a registry of your own.
  repository: ""
  # The chart's appVersion, if empty.
  tag: ""
  pullPolicy: IfNotPresent
  # The names of Secrets.
  pullSecrets: []

# Required. An entry has an `id`, and may override anything in worldDefaults:
#   - id: alder
#   - id: EU_2
#     name: eu-2  # For its Kubernetes objects, where the id won't do
#     storage: {size: 200Gi}
worlds: []

worldDefaults:
  # Required. A Secret with the keys SEXTON_GAME_TOKEN and SEXTON_STAFF_TOKEN.
  tokensSecret: ""
  # A Secret with the key REDIS_URL. Without one, the retry queue runs inside the worker.
  redisSecret: ""
  # The bundled world, if empty. An entry's `manifests` replaces this whole.
  #   volume: any source of a pod's volume, mounted at /manifests
  #   path: the folder to read, where that is not /manifests: one inside the volume, or in your image
  manifests: {}
  # The worker's settings, such as SEXTON_CLOCK: game.
  env: {}
  # In place of image.tag, to upgrade one world ahead of the rest.
  imageTag: ""
  # Stops the world, and leaves a container in which to run commands on its folder.
  maintenance: false
  storage:
    size: 100Gi
    # The cluster's default, if empty. It must be block storage: SQLite's WAL doesn't work on a network file system.
    className: ""
  # No limits: a throttled worker overruns its ticks.
  resources:
    worker:
      requests: { cpu: "1", memory: 768Mi }
    reader:
      requests: { cpu: 100m, memory: 256Mi }
    replica:
      requests: { cpu: 250m, memory: 256Mi }
    restore:
      requests: { cpu: "1", memory: 768Mi }
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""

console:
  # The console's settings, such as SEXTON_TRUSTED_PROXIES: 10.0.0.0/8.
  env: {}
  # A Secret with the key SEXTON_OIDC_CLIENT_SECRET. The rest of single sign-on's settings go in `env`.
  oidcSecret: ""
  imageTag: ""
  maintenance: false
  storage:
    size: 5Gi
    className: ""
  resources:
    console:
      requests: { cpu: 250m, memory: 512Mi }
    replica:
      requests: { cpu: 50m, memory: 192Mi }
    restore:
      requests: { cpu: 250m, memory: 256Mi }
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""

replica:
  enabled: true
  # Required. s3://BUCKET/PATH, for this release alone. Each world is copied to PATH/ID, and the console to PATH/console.
  url: ""
  # Required. A Secret with the keys AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
  credentialsSecret: ""
  # AWS's own, if empty.
  endpoint: ""
  region: us-east-1
  keepHours: 72

# These meet the "restricted" Pod Security Standard.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }

networkPolicy:
  enabled: true
  # These three are lists of NetworkPolicy peers. An empty one lets nobody in.
  gameServers:
    - podSelector:
        matchLabels: { sexton/game-server: "true" }
  ingressController: []
  prometheus: []
  # Egress rules for S3, Redis, sign-on and webhooks. With any, pods reach only those, DNS and, from the console, the worlds.
  egress: []

# For the console alone.
ingress:
  enabled: false
  host: ""
  className: ""
  annotations: {}
  # Empty where the controller or a load balancer has the certificate. Either way, staff come by https.
  tlsSecret: ""

# These two need the Prometheus Operator. `labels` are for your Prometheus's selectors.
serviceMonitor:
  enabled: false
  interval: 5s
  labels: {}
prometheusRule:
  enabled: false
  # The address of your copy of docs/runbook.md.
  runbookUrl: ""
  labels: {}
