# From the project's root: docker build -f examples/docker/Dockerfile -t erp-bridge .

FROM debian:12 AS build
WORKDIR /src
COPY . .
RUN scripts/run.sh --version

FROM debian:12-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates tzdata poppler-utils \
        libdate-tz3 libfmt9 libpg-query1504.0 libpq5 libspdlog1.10 libsqlite3-0 libssl3 \
        libutf8proc2 libyaml-cpp0.7 libzip4 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home --home-dir /var/lib/erp-bridge erp-bridge
COPY --from=build /src/build/erp-bridge /usr/bin/erp-bridge

USER erp-bridge
# An erp-bridge.yaml with users and roles can be mounted here.
WORKDIR /etc/erp-bridge
ENV DATA_DIR=/var/lib/erp-bridge
EXPOSE 8000
ENTRYPOINT ["erp-bridge"]
CMD ["--transport", "http", "--host", "0.0.0.0"]
