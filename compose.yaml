# One world with its queue and monitoring. Ports are published on loopback only. See docs/deploying.md.
name: sexton

x-sexton: &sexton
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s

services:
  worker:
    <<: *sexton
    command: [worker]
    environment:
      SEXTON_WORLD: ${SEXTON_WORLD:-main}
      SEXTON_DEMO: ${SEXTON_DEMO:-0}
      SEXTON_SEED: ${SEXTON_SEED:-}
      SEXTON_CLOCK: ${SEXTON_CLOCK:-}
      SEXTON_ALLOW_FAULTS: ${SEXTON_ALLOW_FAULTS:-}
      SEXTON_MAX_COMMANDS_PER_TICK: ${SEXTON_MAX_COMMANDS_PER_TICK:-}
      SEXTON_LOG_DAYS: ${SEXTON_LOG_DAYS:-}
      SEXTON_LEDGER_DAYS: ${SEXTON_LEDGER_DAYS:-}
      SEXTON_LOG_LEVEL: ${SEXTON_LOG_LEVEL:-}
      SEXTON_MANIFESTS: /manifests
      SEXTON_GAME_TOKEN: ${SEXTON_GAME_TOKEN:?Copy .env.example to .env and fill it in}
      SEXTON_STAFF_TOKEN: &staff-token ${SEXTON_STAFF_TOKEN:?Copy .env.example to .env and fill it in}
      REDIS_URL: redis://:${REDIS_PASSWORD:?Copy .env.example to .env and fill it in}@redis:6379
    volumes:
      - world:/data
      - ${MANIFESTS_DIR:-./world}:/manifests:ro
    ports:
      - 127.0.0.1:4600:4600

  console:
    <<: *sexton
    command: [console, --worker-url, "http://worker:4600"]
    environment:
      SEXTON_STAFF_TOKEN: *staff-token
      SEXTON_PUBLIC_URL: ${SEXTON_PUBLIC_URL:-}
      SEXTON_TRUSTED_PROXIES: ${SEXTON_TRUSTED_PROXIES:-}
      SEXTON_APPROVAL_THRESHOLD: ${SEXTON_APPROVAL_THRESHOLD:-}
      SEXTON_SIBLINGS: ${SEXTON_SIBLINGS:-}
      SEXTON_OIDC_ISSUER: ${SEXTON_OIDC_ISSUER:-}
      SEXTON_OIDC_CLIENT_ID: ${SEXTON_OIDC_CLIENT_ID:-}
      SEXTON_OIDC_CLIENT_SECRET: ${SEXTON_OIDC_CLIENT_SECRET:-}
      SEXTON_OIDC_ROLES: ${SEXTON_OIDC_ROLES:-}
      SEXTON_OIDC_GROUPS_CLAIM: ${SEXTON_OIDC_GROUPS_CLAIM:-}
      SEXTON_OIDC_SCOPES: ${SEXTON_OIDC_SCOPES:-}
      SEXTON_OIDC_NAME: ${SEXTON_OIDC_NAME:-}
      SEXTON_PASSWORD_SIGN_IN: ${SEXTON_PASSWORD_SIGN_IN:-}
    volumes:
      - world:/data
    ports:
      - 127.0.0.1:3000:3000
    # Not on its being healthy: the console is most wanted when the worker is not.
    depends_on: [worker]
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:3000/sign-in').then((r) => process.exit(r.ok ? 0 : 1))"]

  redis:
    image: redis:7.4-alpine
    restart: unless-stopped
    # A job holds a player id and no items, so there is nothing to keep on disk.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD}"]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    command: [--config.file=/etc/sexton/prometheus.yaml, --storage.tsdb.path=/prometheus]
    volumes:
      - ./grafana/prometheus:/etc/sexton:ro
      - prometheus:/prometheus
    ports:
      - 127.0.0.1:9090:9090

  grafana:
    image: grafana/grafana:12.3.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_ADMIN_PASSWORD:?Copy .env.example to .env and fill it in}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/sexton-worlds.json
    volumes:
      # One by one, because a mount of their parent would hide the image's other provisioning folders.
      - ./grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    ports:
      - 127.0.0.1:3001:3000

volumes:
  world:
  prometheus:
  grafana:
