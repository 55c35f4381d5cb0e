#!/usr/bin/env bash
# usage: gather.sh PROGRAM ROOT
# Fills ROOT with all that the image holds: the program, the libraries it loads, and their licences.
set -euo pipefail
program=$1 root=$2

install -D --strip "$program" "$root/usr/bin/sidestep"
install -D -m 644 LICENSE "$root/usr/share/doc/sidestep/copyright"
# For a webhook or a JWKS over https.
install -D -m 644 /etc/ssl/certs/ca-certificates.crt "$root/etc/ssl/certs/ca-certificates.crt"

# These are compiled into the program or copied above, so ldd does not list them.
packages=(
  ca-certificates
  libboost1.81-dev libcli11-dev nlohmann-json3-dev libutf8proc-dev
)
for library in $(ldd "$program" | grep -o '/[^ ]*'); do
  install -D "$library" "$root$library"
  owner=$(dpkg-query --search "*/$(basename "$(realpath "$library")")")
  packages+=("${owner%%:*}")
done
for package in "${packages[@]}"; do
  licence=/usr/share/doc/$package/copyright
  install -D -m 644 "$licence" "$root$licence"
done
install -D -m 644 build/lua-copyright "$root/usr/share/doc/lua5.4/copyright"
cp -r /usr/share/common-licenses "$root/usr/share/"
