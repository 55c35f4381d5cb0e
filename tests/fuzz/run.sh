#!/usr/bin/env bash
# usage: run.sh BUILD_DIR SECONDS
# Runs every fuzzer for that long, from its seeds in seeds/NAME if it has any. What each one learns
# is kept in BUILD_DIR/corpus, and an input that fails is written to BUILD_DIR.
set -euo pipefail

for fuzzer in "$1"/bin/*_fuzzer; do
  name=$(basename "$fuzzer" _fuzzer)
  corpora=("$1/corpus/$name")
  mkdir -p "${corpora[0]}"
  seeds=$(dirname "$0")/seeds/$name
  [[ ! -d $seeds ]] || corpora+=("$seeds")
  if ! "$fuzzer" -max_total_time="$2" -timeout=20 -artifact_prefix="$1/$name-" "${corpora[@]}" \
    >"$1/$name.log" 2>&1; then
    tail -n 60 "$1/$name.log"
    exit 1
  fi
  echo "$name: $(tail -n 1 "$1/$name.log")"
done
