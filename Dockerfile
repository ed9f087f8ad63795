# `toolspec serve` over HTTP, for the specs at /app/specs. See docs/packaging.md.

FROM rust:1-bookworm AS build
COPY . /source
RUN cargo install --locked --path /source/cli --root /out

FROM debian:bookworm-slim
# Bindings trust the system's roots.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates tini \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /out/bin/toolspec /usr/local/bin/toolspec
WORKDIR /app
USER 65534:65534
EXPOSE 8080
# The first process has to reap whatever bound programs leave behind.
ENTRYPOINT ["tini", "--", "toolspec", "serve", "--http", "0.0.0.0:8080"]
