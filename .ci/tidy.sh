#!/usr/bin/env bash
# usage: tidy.sh COMPILER FLAGS... -c SOURCE
# Stands in for the compiler in the lint preset, so that Ninja lints only what has changed.
set -euo pipefail

source=${*: -1}
# Neither of those two is our code.
[[ $source == */unity_messages_cxx.cxx || $source == */lua_unit.cc ]] ||
  clang-tidy-19 --quiet "$source" -- "${@:2:$#-2}" -fno-caret-diagnostics
# Writes the output and the list of headers that Ninja expects.
exec "$@" -E -P -Wno-unused-command-line-argument
