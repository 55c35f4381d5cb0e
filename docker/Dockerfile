# Build from the top of the repository: docker build -f docker/Dockerfile -t sidestep .
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
COPY dev ./
RUN ./dev setup
COPY . .
# If npm's registry is behind a private certificate authority: --secret id=certificates,src=FILE
RUN --mount=type=cache,target=/var/cache/ccache --mount=type=secret,id=certificates \
    { [ ! -s /run/secrets/certificates ] || export NODE_EXTRA_CA_CERTS=/run/secrets/certificates; } && \
    CCACHE_DIR=/var/cache/ccache ./dev build && docker/gather.sh build/bin/sidestep /image && \
    mkdir /data

FROM scratch
COPY --from=build /image /
# A new volume takes the owner of the folder that it is mounted on.
COPY --from=build --chown=65532:65532 /data /data
# The ports are fixed here so that a mounted settings file cannot move them away from the health
# check. Map them with -p, or override these variables.
ENV SIDESTEP_HOST=0.0.0.0 SIDESTEP_PORT=7777 SIDESTEP_ADMIN_HOST=0.0.0.0 SIDESTEP_ADMIN_PORT=7778 \
    PATH=/usr/bin
USER 65532:65532
EXPOSE 7777/tcp 7777/udp 7778/tcp
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["/usr/bin/sidestep", "health"]
ENTRYPOINT ["/usr/bin/sidestep"]
CMD ["serve"]
