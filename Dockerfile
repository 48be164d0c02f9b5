# Targets: serve (the default), grafana (Grafana with the plugin) and demo (synthetic data for the compose stack).
ARG NODE_IMAGE=node:24-slim
ARG GRAFANA_VERSION=12.3.2

FROM ${NODE_IMAGE} AS source
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --include=dev --ignore-scripts
COPY . .

FROM source AS plugin
RUN npm run build:plugin

FROM source AS cli
RUN npm run build:cli

FROM source AS demo
ENTRYPOINT ["node", "scripts/run.mjs"]

FROM grafana/grafana:${GRAFANA_VERSION} AS grafana
COPY --from=plugin --chown=472:0 /app/dist /var/lib/grafana/plugins/perftrends-k8s-datasource
ENV GF_PLUGINS_ALLOW_LOADING_UNSIGNED_PLUGINS=perftrends-k8s-datasource

FROM ${NODE_IMAGE} AS serve
# --repo reads a clone with git, and the Helm chart keeps that clone fresh.
RUN apt-get update && apt-get install --yes --no-install-recommends git ca-certificates && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
# The cloud SDKs are optional peers. Made required, they are installed at the lock file's versions.
RUN npm pkg delete devDependencies peerDependenciesMeta && npm install --legacy-peer-deps=false --ignore-scripts \
  && npm cache clean --force && install -d -o node -g node /index
COPY --from=cli /app/lib lib
# `node`, by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 8080
ENTRYPOINT ["node", "/app/lib/perftrends.mjs"]
CMD ["--help"]
