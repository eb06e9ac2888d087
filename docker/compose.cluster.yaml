# Three nodes on one PostgreSQL, behind HAProxy.
#
#   STEPPOOL_TOKEN=... POSTGRES_PASSWORD=... docker compose -f docker/compose.cluster.yaml up --build
x-node: &node
  build:
    context: ..
    dockerfile: docker/Dockerfile
  environment:
    STEPPOOL_DATA: postgresql://steppool@postgres/steppool
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a database password}
    STEPPOOL_TOKEN: ${STEPPOOL_TOKEN:?choose a bearer token}
    STEPPOOL_READ_TOKEN: ${STEPPOOL_READ_TOKEN:-}
  depends_on:
    postgres:
      condition: service_healthy
  read_only: true
  cap_drop: [ALL]
  restart: unless-stopped

services:
  haproxy:
    image: haproxy:2.6
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    ports:
      - "${PUBLISH_ON:-127.0.0.1:8080}:8080"
    depends_on: [node1, node2, node3]
    restart: unless-stopped

  node1: *node
  node2: *node
  node3: *node

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: steppool
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a database password}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's first start runs a temporary server on a Unix socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, steppool]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  database:
