# Targets: `server` (the default), `client`, and `packages`, which holds the .debs.

# Any Debian 12.
ARG BASE=debian:12-slim
# To build in an image that has the compilers already.
ARG BUILD_BASE=${BASE}

FROM ${BUILD_BASE} AS build
# ccache hits only in the locale, and for sources at the path, that filled it.
ENV LANG=C.UTF-8
ARG SOURCE_DIR=/src/mlird
WORKDIR ${SOURCE_DIR}
COPY scripts/install-packages scripts/packages.txt scripts/
RUN scripts/install-packages build
COPY . .
# If true, warnings are errors.
ARG CI
RUN cmake --preset default -DMLIRD_TESTS=OFF \
 && cmake --build --preset default --parallel "$(nproc)" --target programs manuals \
 && scripts/readme-example >/tmp/example \
 && PATH="$PWD/build/bin:$PATH" bash /tmp/example >/dev/null \
 && cpack --preset default \
 && mkdir /packages \
 && mv build/packages/*.deb /packages

FROM scratch AS packages
COPY --from=build /packages/ /

FROM ${BASE} AS client
RUN --mount=type=bind,from=packages,target=/packages \
    apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
      ca-certificates /packages/mlird-client_*.deb \
 && apt-get clean \
 && rm -rf /var/lib/apt/lists/*
CMD ["mlird", "--help"]

FROM ${BASE} AS server
RUN --mount=type=bind,from=packages,target=/packages \
    apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
      curl /packages/mlird-client_*.deb /packages/mlird-server_*.deb \
 && apt-get clean \
 && rm -rf /var/lib/apt/lists/* \
 && groupadd --gid 10001 mlird \
 && useradd --uid 10001 --gid 10001 --no-create-home --home-dir /nonexistent \
      --shell /usr/sbin/nologin mlird \
 && install -d -o mlird -g mlird -m 700 /var/cache/mlird-store
USER 10001:10001
# For --accept-workers. Programs cannot run from Docker's tmpfs.
VOLUME /var/cache/mlird-store
ENV MLIRD_SERVER_STORE_DIR=/var/cache/mlird-store
# With these, the server still asks for TLS and authentication, or --insecure.
ENV MLIRD_SERVER_LISTEN=0.0.0.0:7447 \
    MLIRD_SERVER_HTTP=0.0.0.0:7448 \
    MLIRD_SERVER=127.0.0.1:7447
EXPOSE 7447 7448
HEALTHCHECK --interval=10s --timeout=3s --start-period=10s \
  CMD curl --fail --silent --noproxy '*' "http://127.0.0.1:${MLIRD_SERVER_HTTP##*:}/readyz"
ENTRYPOINT ["mlird-server"]
CMD []
