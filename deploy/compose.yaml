# Two servers and a worker behind nginx, on one Redis and one PostgreSQL. See docs/deployment.md.
name: imago

x-imago: &imago
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  # Longer than the deadline of a page, which may first have waited as long for a thread.
  stop_grace_period: 75s
  environment:
    IMAGO_TOKEN: ${IMAGO_TOKEN:?Set it to a long random text}
    IMAGO_REDIS: redis://redis:6379
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set it to a long random text}
  depends_on:
    redis: { condition: service_healthy }
    postgres: { condition: service_healthy }

x-server: &server
  <<: *imago
  # The servers publish no port, and the proxy's address is a private one.
  command: [serve, --state, /var/lib/imago, --host, 0.0.0.0, --trust-proxy, uniquelocal]

x-site: &site
  type: bind
  source: ${IMAGO_SITE:?Set it to the absolute path of the site}
  target: /srv/site
  read_only: true

services:
  proxy:
    image: nginx:stable
    restart: unless-stopped
    ports: ["127.0.0.1:8080:80"]
    volumes:
      - ./nginx/balancer.conf:/etc/nginx/conf.d/default.conf:ro
      - ./nginx/imago-proxy.conf:/etc/nginx/snippets/imago-proxy.conf:ro
    # nginx looks up the servers' addresses only when it starts.
    depends_on:
      server-1: { condition: service_healthy, restart: true }
      server-2: { condition: service_healthy, restart: true }

  server-1:
    <<: *server
    volumes: [*site, "server-1:/var/lib/imago"]

  server-2:
    <<: *server
    volumes: [*site, "server-2:/var/lib/imago"]

  worker:
    <<: *imago
    command: [worker, --state, /var/lib/imago, --jobs, "2"]
    volumes: [*site, "worker:/var/lib/imago"]
    healthcheck: { disable: true }

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction]
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: imago
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it to a long random text}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, as the server that sets up a new database listens only on a socket file.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, imago]
      interval: 5s
      start_period: 30s

volumes:
  server-1:
  server-2:
  worker:
  redis:
  postgres:
