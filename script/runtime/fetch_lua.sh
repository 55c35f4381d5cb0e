#!/usr/bin/env bash
# usage: fetch_lua.sh FOLDER
# Unpacks Debian's source of Lua 5.4 there, with its patches. It asks the repositories that this
# machine's packages come from, needs no root, and leaves the system's own lists alone.
set -euo pipefail
folder=$1
mkdir -p "$(dirname "$folder")"
work=$(mktemp -d "$folder.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{lists/partial,cache,parts}

shopt -s nullglob
for list in /etc/apt/sources.lis[t] /etc/apt/sources.list.d/*.{list,sources}; do
  sed -E 's/^Types:.*/Types: deb-src/; /^deb-src /d; s/^deb /deb-src /' "$list" \
    >"$work/parts/$(basename "$list")"
done
apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache"
  -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/parts"
  -o "APT::Sandbox::User=$(id -un)" -o Acquire::Retries=3)
# A repository that is down, or has no sources, is no reason to give up.
"${apt[@]}" update || true
cd "$work"
"${apt[@]}" source lua5.4 >/dev/null
mv -T lua5.4-*/ "$folder"
