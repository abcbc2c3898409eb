# Two nodes on PostgreSQL and Redis, on ports 8081 and 8082. Keep the two secrets: later starts need them.
#
#   printf 'ORDERD_ADMIN_KEY=%s\nPOSTGRES_PASSWORD=%s\n' "$(openssl rand -hex 24)" "$(openssl rand -hex 24)" > deploy/.env
#   docker compose -f deploy/compose.yaml up --build
name: orderd

x-node: &node
  build: ..
  restart: unless-stopped
  environment:
    ORDERD_DB: postgres://orderd@postgres/orderd
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    ORDERD_KV: redis://redis
    ORDERD_ADMIN_KEY: ${ORDERD_ADMIN_KEY:?set it in deploy/.env, to 24 characters or more}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  node1:
    <<: *node
    ports: ["127.0.0.1:8081:8080"]
  node2:
    <<: *node
    ports: ["127.0.0.1:8082:8080"]
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: orderd
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, because the image's first start answers on its socket before it is done.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, orderd]
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # nothing in it needs to outlive it
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s

volumes:
  postgres:
