name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 150
    strategy:
      fail-fast: false
      matrix:
        script: [run, full]
    container:
      image: debian:bookworm
      # ThreadSanitizer may have to turn address randomisation off, which the default profile forbids.
      options: --init --shm-size 1g --security-opt seccomp=unconfined
    env:
      CCACHE_DIR: /var/cache/ccache
    steps:
      # Without git, the next step would fetch an archive, and the linter could not list the sources.
      - run: apt-get update -qq && apt-get install -qq -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/cache@v4
        with:
          path: /var/cache/ccache
          key: ccache-${{ matrix.script }}-${{ github.sha }}
          restore-keys: ccache-${{ matrix.script }}-
      - run: .ci/${{ matrix.script }}
