# On Node 24, a better-sqlite3 that has to be compiled is unusable: see docs/installing.md.
ARG NODE_VERSION=22
# Before 0.5.15, a restore could be silently wrong: see docs/replicas.md.
ARG LITESTREAM_VERSION=0.5.17

FROM litestream/litestream:${LITESTREAM_VERSION} AS litestream

# The full image has the compiler that better-sqlite3 needs where it can't download a binary.
FROM node:${NODE_VERSION}-bookworm AS build
WORKDIR /source
COPY . .
RUN npm ci --no-audit --no-fund
# Packing builds Sexton, and picks the same files that an npm install gets.
RUN npm pack --loglevel=warn && mkdir /app && tar -xzf sexton-*.tgz -C /app --strip-components=1
RUN npm prune --omit=dev --ignore-scripts --no-audit --no-fund && mv node_modules /app/

FROM node:${NODE_VERSION}-bookworm-slim
COPY --from=litestream /usr/local/bin/litestream /usr/local/bin/
# Litestream checks S3's certificate against the system's authorities, and the slim image has none.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /app /app
RUN ln -s /app/dist/sexton.js /usr/local/bin/sexton && install -d -o node -g node -m 700 /data
# The user `node`, by number, which is the only way that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /data
VOLUME /data
ENV NODE_ENV=production SEXTON_DATA=/data SEXTON_HOST=0.0.0.0
EXPOSE 3000 4600 4601 4602
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.SEXTON_WORKER_PORT || 4600}/readyz`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["sexton"]
CMD ["start"]
