#!/usr/bin/env bash
# usage: smoke_test.sh ENGINE
# Builds the image with docker or podman, runs it locked down, plays bots against it and stops it.
# The containers have no network but their own loopback.
set -euo pipefail
cd "$(dirname "$0")/.."

image=localhost/sidestep
server=sidestep-smoke-$$
locked_down=(--pull never --read-only --cap-drop all --security-opt no-new-privileges)
recipe=(-f docker/Dockerfile -t "$image")
# The image's build runs npm, which must trust what this machine's does.
[[ -z ${NODE_EXTRA_CA_CERTS:-} ]] || recipe+=(--secret "id=certificates,src=$NODE_EXTRA_CA_CERTS")

fail() {
  echo "container: $1" >&2
  exit 1
}

# Debian from this machine's own apt sources, so that no registry is needed.
make_base_image() {
  local sources=/etc/apt/sources.list.d/debian.sources
  [[ -f $sources ]] || sources=/etc/apt/sources.list
  mmdebstrap --variant=minbase bookworm - "$sources" | podman import - "$1"
}

# Goes by the image's own HEALTHCHECK. Podman is told to run it only when asked, not through systemd.
is_healthy() {
  if [[ ${engine[0]} == docker ]]; then
    [[ $(docker inspect --format '{{.State.Health.Status}}' "$server") == healthy ]]
  else
    "${engine[@]}" healthcheck run "$server"
  fi
}

if [[ $1 == docker ]]; then
  engine=(docker)
  docker build "${recipe[@]}" .
else
  # crun fails on hybrid cgroups, and podman's own ulimits may be above what the host allows.
  engine=(podman --runtime runc)
  locked_down+=(--ulimit nofile=4096:4096 --ulimit nproc=1024:1024)
  export DISABLE_HC_SYSTEMD=true
  base=localhost/sidestep-base
  podman image exists $base || make_base_image $base
  buildah bud --format docker --layers --pull-never --isolation chroot --network host \
    --build-arg BASE=$base "${recipe[@]}" .
fi

megabytes=$(($("${engine[@]}" image inspect --format '{{.Size}}' $image) / 1000000))
((megabytes < 40)) || fail "the image has grown to $megabytes MB"

trap '"${engine[@]}" rm --force --volumes "$server" >/dev/null' EXIT
"${engine[@]}" run --detach --name "$server" --network none --cpus 1 "${locked_down[@]}" \
  --volume /data --env SIDESTEP_DATA_DIR=/data $image
for ((tries = 30; tries > 0; tries--)); do
  is_healthy && break
  sleep 1
done
((tries > 0)) || fail "the server never became healthy: $("${engine[@]}" logs "$server" 2>&1)"

for transport in udp ws; do
  "${engine[@]}" run --rm --network "container:$server" --no-healthcheck "${locked_down[@]}" $image \
    bots http://127.0.0.1:7777 --count 50 --seconds 3 --transport $transport
done

"${engine[@]}" stop "$server"
log=$("${engine[@]}" logs "$server" 2>&1)
grep -v ' player ' <<<"$log"
[[ $log == *"with 1 worker"* ]] || fail "the server did not follow its limit of one CPU"
[[ $log == *"saving room"* ]] || fail "the server saved no room in its volume"
read -r exit_code user < <(
  "${engine[@]}" inspect --format '{{.State.ExitCode}} {{.Config.User}}' "$server"
)
((exit_code == 0)) || fail "the server exited with $exit_code"
[[ $user == [1-9]* ]] || fail "the server ran as root"
echo "container: $image is $megabytes MB; it served bots and stopped cleanly"
