# The bridge, and a seeded PostgreSQL that it can only read. See docs/replicas.md for the steps.

services:
  bridge:
    build:
      context: ../..
      dockerfile: examples/docker/Dockerfile
    environment:
      DATABASE_URL: postgresql://shop_reader:${READER_PASSWORD:?}@db:5432/shop
      STATE_URL: postgresql://bridge_state:${STATE_PASSWORD:?}@db:5432/bridge_state
      MCP_API_TOKENS: admin:${BRIDGE_TOKEN:?}
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - bridge:/var/lib/erp-bridge
    depends_on:
      db:
        condition: service_healthy
    # Longer than REQUEST_TIMEOUT: SIGTERM lets the calls under way finish.
    stop_grace_period: 90s
    restart: unless-stopped

  db:
    image: postgres:15
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
      READER_PASSWORD: ${READER_PASSWORD:?}
      STATE_PASSWORD: ${STATE_PASSWORD:?}
    volumes:
      - ./shop.sql:/docker-entrypoint-initdb.d/shop.sql:ro
      - db:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which opens only once the seeding is done.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1"]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  bridge:
  db:
