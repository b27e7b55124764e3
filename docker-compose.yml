# docs/queue.md says how to use this file. The two passwords go in .env.
name: talentgraph

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]

x-talentgraph: &talentgraph
  <<: *service
  build: .
  init: true
  environment:
    TALENTGRAPH_NEO4J_URI: bolt://neo4j:7687
    TALENTGRAPH_NEO4J_PASSWORD: ${NEO4J_PASSWORD:?put NEO4J_PASSWORD in .env}
    TALENTGRAPH_BROKER_URL: redis://:${REDIS_PASSWORD:?put REDIS_PASSWORD in .env}@redis:6379/0
    TALENTGRAPH_SECRET_KEY: ${TALENTGRAPH_SECRET_KEY:-}
    TALENTGRAPH_ALLOWED_HOSTS: ${TALENTGRAPH_ALLOWED_HOSTS:-}
    TALENTGRAPH_RETENTION_DAYS: ${TALENTGRAPH_RETENTION_DAYS:-}
  depends_on:
    neo4j: {condition: service_healthy}
    redis: {condition: service_healthy}
  healthcheck:
    test: [CMD, talentgraph, queue, status]
    interval: 1m
    timeout: 30s
  # Holds the secret key and the passwords of sources, which stay out of the graph.
  volumes: ["home:/data"]
  # A worker finishes its batch before it stops.
  stop_grace_period: 1m

services:
  neo4j:
    <<: *service
    image: neo4j:5.26.30-community
    user: neo4j
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?put NEO4J_PASSWORD in .env}
      # Neo4j refuses to start if these two exceed the memory, of which Docker Desktop gets half.
      NEO4J_server_memory_heap_max__size: ${NEO4J_HEAP:-1g}
      NEO4J_server_memory_pagecache_size: ${NEO4J_PAGE_CACHE:-512m}
      # Both would report to the vendor.
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      # LOAD CSV would read files and fetch addresses, even in a read transaction.
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
      # Browser would load outside scripts into a page that holds the password and CVs.
      NEO4J_server_http__enabled__modules: BROWSER
      NEO4J_dbms_security_http__access__control__allow__origin: http://127.0.0.1:7474
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:;
        frame-ancestors 'none'; connect-src 'self' ws://127.0.0.1:7687
    ports: ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687"]
    volumes: ["neo4j:/data"]
    healthcheck:
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/7687"]
      interval: 5s
      start_period: 2m

  redis:
    <<: *service
    image: redis:8.2.2-alpine
    user: redis
    command:
      - redis-server
      - --requirepass
      - ${REDIS_PASSWORD:?put REDIS_PASSWORD in .env}
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --save
      - ""
      - --maxmemory-policy
      - noeviction
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?put REDIS_PASSWORD in .env}
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      start_period: 1m

  worker:
    <<: *talentgraph
    command: [worker]

  gpu-worker:
    <<: *talentgraph
    profiles: [gpu]
    build:
      context: .
      args: {EXTRAS: "[gpu]"}
    command: [worker, --device, cuda]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  scheduler:
    <<: *talentgraph
    command: [scheduler]
    volumes: ["home:/data", "${INBOX:-./inbox}:/inbox:ro"]

  web:
    <<: *talentgraph
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:8000/health', trust_env=False).raise_for_status()"]
      interval: 30s
      start_period: 2m

volumes:
  neo4j:
  redis:
  home:
