# Sixteen with Redis, Prometheus and Grafana on one host. docs/deploying.md says how to start it.
name: sixteen

x-container: &container
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 15s
  logging: {driver: json-file, options: {max-size: 10m, max-file: "3"}}

x-checked: &checked {interval: 10s, timeout: 5s, retries: 3, start_period: 60s}

x-environment: &environment
  SIXTEEN_REDIS_URL: redis://:${REDIS_PASSWORD:?Run deploy/make-secrets first}@redis:6379
  SIXTEEN_METRICS_BIND: 0.0.0.0
  SIXTEEN_METRICS_PORT: "9616"

x-one-thread: &one-thread
  <<: *environment
  OMP_NUM_THREADS: "1"
  OPENBLAS_NUM_THREADS: "1"

x-service: &service
  <<: *container
  env_file: [{path: sixteen.env, required: false}] # any other SIXTEEN_ settings
  environment: *one-thread
  volumes: ["data:/data"]
  depends_on: {redis: {condition: service_healthy}}
  healthcheck:
    <<: *checked
    test:
      - CMD
      - python
      - -c
      - import os, urllib.request as u; u.urlopen(f"http://127.0.0.1:{os.environ['SIXTEEN_METRICS_PORT']}/metrics")

services:
  gateway:
    <<: *service
    build: {dockerfile: deploy/Dockerfile, args: {SERVICE: gateway}}
    command: gunicorn --config python:services.gateway.server
    environment:
      <<: *one-thread
      SIXTEEN_BIND: 0.0.0.0
      SIXTEEN_PORT: "1616"
      SIXTEEN_ADMIN_TOKENS: ${SIXTEEN_ADMIN_TOKENS:?Run deploy/make-secrets first}
      SIXTEEN_WRITE_TOKENS: ${SIXTEEN_WRITE_TOKENS:-}
    ports: ["${SIXTEEN_BIND:-127.0.0.1}:${SIXTEEN_PORT:-1616}:1616"]
    healthcheck:
      <<: *checked
      test:
        - CMD
        - python
        - -c
        - import os, urllib.request as u; u.urlopen(f"http://127.0.0.1:{os.environ['SIXTEEN_PORT']}/healthz")

  ingest: &ingest
    <<: *service
    build: {dockerfile: deploy/Dockerfile, args: {SERVICE: ingest}}
    command: python -m shared.serve ingest
  ingest-long:
    <<: *ingest
    command: python -m shared.serve ingest-long

  trainer:
    <<: *service
    build: {dockerfile: deploy/Dockerfile, args: {SERVICE: trainer}}
    command: python -m shared.serve trainer
    environment: *environment

  generator: &generator
    <<: *service
    build: {dockerfile: deploy/Dockerfile, args: {SERVICE: generator}}
    command: python -m shared.serve generator
    deploy: {replicas: "${SIXTEEN_GENERATORS:-2}"}
  generator-long:
    <<: *generator
    command: python -m shared.serve generator-long
    deploy: {replicas: 1}

  evaluator: &evaluator
    <<: *service
    build: {dockerfile: deploy/Dockerfile, args: {SERVICE: evaluator}}
    command: python -m shared.serve evaluator
  evaluator-long:
    <<: *evaluator
    command: python -m shared.serve evaluator-long

  scheduler:
    <<: *service
    build: {dockerfile: deploy/Dockerfile, args: {SERVICE: scheduler}}
    command: celery --quiet --app services.scheduler.tasks beat

  redis:
    <<: *container
    image: redis:7.4.5-alpine
    user: redis
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Run deploy/make-secrets first}
    # With `appendfsync everysec`, Redis may answer before it writes, and a kill then loses accepted jobs.
    command:
      - sh
      - -c
      - exec redis-server --requirepass "$$REDISCLI_AUTH" --appendonly yes --appendfsync no --save "" --maxmemory-policy noeviction "$$@"
      - redis-server
    volumes: ["redis:/data"]
    healthcheck:
      <<: *checked
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]

  prometheus:
    <<: *container
    image: prom/prometheus:v2.53.5
    user: nobody
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    ports: ["127.0.0.1:9090:9090"]
    healthcheck:
      <<: *checked
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:9090/-/ready"]

  grafana:
    <<: *container
    image: grafana/grafana:11.6.3
    user: "472"
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?Run deploy/make-secrets first}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]
    depends_on: {prometheus: {condition: service_healthy}}
    healthcheck:
      <<: *checked
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]

volumes:
  data:
  redis:
  prometheus:
  grafana:
