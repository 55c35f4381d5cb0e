# docker compose -f docker/compose.yaml up --build
name: sidestep

x-sidestep: &sidestep
  image: localhost/sidestep
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  server:
    <<: *sidestep
    build:
      context: ..
      dockerfile: docker/Dockerfile
    ports:
      - "${SIDESTEP_PUBLISH:-127.0.0.1}:7777:7777/tcp"
      - "${SIDESTEP_PUBLISH:-127.0.0.1}:7777:7777/udp"
      - "127.0.0.1:7778:7778"
    environment:
      SIDESTEP_JOIN_KEY: ${SIDESTEP_JOIN_KEY:-}
      SIDESTEP_ADMIN_TOKEN: ${SIDESTEP_ADMIN_TOKEN:-}
    stop_grace_period: 60s  # Longer than server.drain_seconds and webhook.stop_seconds together.
    restart: unless-stopped

  bots:
    <<: *sidestep
    pull_policy: never
    command: [bots, "http://127.0.0.1:7777", --count, "50", --seconds, "600"]
    environment:
      SIDESTEP_JOIN_KEY: ${SIDESTEP_JOIN_KEY:-}
    # On the server's own loopback, which limits.joins_per_second exempts.
    network_mode: service:server
    healthcheck:
      disable: true
    depends_on:
      server:
        condition: service_healthy

  prometheus:
    image: prom/prometheus:v2.53.0
    volumes:
      - ./prometheus:/etc/prometheus:ro
    ports:
      - "127.0.0.1:9090:9090"
