# The large size, behind a reverse proxy on this machine. docs/deploying.md says what to put in .env.
name: atri

x-atri: &atri
  build: .
  init: true
  restart: unless-stopped
  volumes: [data:/data]
  environment:
    ATRI_URL: ${ATRI_URL:?Set the public address, such as https://atri.example.org}
    ATRI_HOSTS: web
    ATRI_SECRET_KEY: ${ATRI_SECRET_KEY:?Set it to 64 random characters}
    ATRI_HOST_TOKEN: ${ATRI_HOST_TOKEN:?Set it to 64 random characters}
    DATABASE_URL: postgres://atri:${POSTGRES_PASSWORD:?Set it to 64 random characters}@postgres/atri
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set it to 64 random characters}@redis/0
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-alive: &alive
  interval: 60s
  start_period: 120s

services:
  web:
    <<: *atri
    command: [atri, serve, --web-only, --bind, 0.0.0.0]
    ports: ["127.0.0.1:6185-6186:6185"]
    deploy: { replicas: 2 }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:6185/health', timeout=5)"]
      interval: 10s
      start_period: 60s
  agents:
    <<: *atri
    command: [atri, worker, --queue, agent]
    cpu_shares: 128
    healthcheck: { <<: *alive, test: [CMD, atri, doctor, workers, --queue, agent] }
  renders:
    <<: *atri
    command: [atri, worker, --queue, renders]
    cpu_shares: 128
    healthcheck: { <<: *alive, test: [CMD, atri, doctor, workers, --queue, renders] }
  scans:
    <<: *atri
    command: [atri, worker, --queue, scans]
    cpu_shares: 128
    healthcheck: { <<: *alive, test: [CMD, atri, doctor, workers, --queue, scans] }
  host:
    build: .
    init: true
    restart: unless-stopped
    command: [atri, host, --server, "http://web:6185"]
    environment:
      ATRI_HOST_TOKEN: ${ATRI_HOST_TOKEN:?Set it to 64 random characters}
    depends_on:
      web: { condition: service_healthy }
    healthcheck:
      <<: *alive
      test: [CMD, python, -c, "import psutil; assert any(c.status == 'ESTABLISHED' for c in psutil.net_connections())"]
  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=400]
    environment:
      POSTGRES_USER: atri
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it to 64 random characters}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, atri]
      interval: 5s
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?Set it to 64 random characters}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set it to 64 random characters}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

volumes:
  data:
  postgres:
