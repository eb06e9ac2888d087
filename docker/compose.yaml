# One node that keeps its executors in a volume.
#
#   STEPPOOL_TOKEN=... docker compose -f docker/compose.yaml up --build
services:
  steppool:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      STEPPOOL_TOKEN: ${STEPPOOL_TOKEN:?choose a bearer token}
      STEPPOOL_READ_TOKEN: ${STEPPOOL_READ_TOKEN:-}
    ports:
      - "${PUBLISH_ON:-127.0.0.1:8080}:8080"
    volumes:
      - data:/data
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped

volumes:
  data:
