# From the project's root:  docker build -f docker/Dockerfile -t steppool .
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
COPY .make .make
COPY Makefile ./
RUN .make/need make && make build-packages
COPY . .
RUN make -j"$(nproc)" install DESTDIR=/out

FROM ${BASE}
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        curl libcsv3 libjansson4 libmicrohttpd12 libpq5 libsqlite3-0 libyaml-0-2 zlib1g \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin steppool \
    && install -d -o steppool -g steppool /data
COPY --from=build /out/ /

# The server listens beyond loopback here, so it needs STEPPOOL_TOKEN or STEPPOOL_NO_AUTH=true.
ENV STEPPOOL_HOST=0.0.0.0 STEPPOOL_PORT=8080 STEPPOOL_DATA=/data/steppool.db
USER 10001:10001
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=3s --start-period=5s \
    CMD curl -fsS -o /dev/null "http://127.0.0.1:${STEPPOOL_PORT}/healthz"
ENTRYPOINT ["steppool"]
