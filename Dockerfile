# Pillion with Chrome's headless shell. See docs/deploy.md.
ARG GO_IMAGE=golang:1.26-bookworm
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${GO_IMAGE} AS build
ARG VERSION
WORKDIR /src
COPY . .
# The vendors' SDKs are most of the binary, and gain nothing from inlining.
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X github.com/pillion-dev/pillion.version=${VERSION}" \
    -gcflags github.com/openai/...=-l -gcflags github.com/anthropics/...=-l -gcflags google.golang.org/...=-l \
    -o /built/ ./cmd/pillion ./tools/shop

# The demo shop, which the examples use as their app.
FROM scratch AS shop
COPY --from=build /built/shop /shop
USER 10001:10001
EXPOSE 3000
ENTRYPOINT ["/shop", "-addr", ":3000"]

FROM ${BASE_IMAGE} AS system
COPY tools/image/unused.cfg /etc/dpkg/dpkg.cfg.d/pillion-unused
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        ca-certificates chromium-headless-shell tini \
        fonts-liberation fonts-noto-cjk fonts-noto-color-emoji fonts-noto-core \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt /var/cache/debconf/*-old /var/log/* \
        /var/lib/dpkg/*-old /var/lib/dpkg/info/*.symbols /usr/lib/*/gconv /usr/share/zoneinfo/right \
    && useradd --uid 10001 --user-group --no-log-init --home-dir /tmp pillion \
    && mkdir -m 1777 /out /tests

# As one layer, the system no longer holds what was removed from its base or upgraded there.
FROM scratch
COPY --from=system / /
COPY --from=build /built/pillion /usr/local/bin/pillion

# Only /tmp and /out are written to, so any user will do and the root may be read-only.
ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
ENV HOME=/tmp LANG=C.UTF-8 PILLION_ADDR=0.0.0.0:7117 PILLION_OUT=/out
VOLUME ["/tmp", "/out"]
WORKDIR /tests
USER 10001:10001
EXPOSE 7117
HEALTHCHECK --interval=10s --timeout=25s --start-period=30s CMD ["pillion", "health"]
# With -s, tini reaps Chrome's orphans even where it is not process 1.
ENTRYPOINT ["tini", "-s", "--", "pillion"]
CMD ["serve"]
