FROM rust:1.94-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --profile dist

FROM debian:bookworm-slim
# The certificates are for calls to models and push agents, and curl is for the health check.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin wolfmoot \
    && install --directory --owner wolfmoot --mode 0700 /data
COPY --from=build /source/target/dist/wolfmoot /usr/local/bin/wolfmoot

USER 10001
WORKDIR /data
VOLUME /data
ENV WOLFMOOT_DB=/data/wolfmoot.db PORT=8080
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
    CMD curl --fail --silent --show-error --noproxy '*' "http://127.0.0.1:$PORT/readyz" || exit 1
ENTRYPOINT ["wolfmoot"]
CMD ["serve"]
