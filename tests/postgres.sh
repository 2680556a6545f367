#!/usr/bin/env bash
# Runs a command with a throwaway PostgreSQL, which SPECTRAL_PCA_TEST_POSTGRES names: tests/postgres.sh make test
set -euo pipefail

programs() { ls -d /usr/lib/postgresql/*/bin/initdb 2>/dev/null | sort -V | tail -1 | grep . || command -v initdb; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
# PostgreSQL refuses to run as root.
as_owner() { if [ "$(id -u)" = 0 ]; then (cd / && runuser -u nobody -- "$@"); else "$@"; fi; }

if ! programs >/dev/null; then
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y postgresql
fi
bin=$(dirname "$(programs)")
folder=$(mktemp -d /tmp/spectral-pca-postgres.XXXXXX)
if [ "$(id -u)" = 0 ]; then chown nobody "$folder"; fi
trap 'as_owner "$bin/pg_ctl" -D "$folder/data" -m immediate -s stop || true; rm -rf "$folder"' EXIT

# It listens on a socket in a private folder and on no port, so it needs no password.
as_owner "$bin/initdb" -D "$folder/data" -U tests -A trust -E UTF8 --no-locale --no-sync >/dev/null
as_owner "$bin/pg_ctl" -D "$folder/data" -l "$folder/log" -s -w start \
    -o "-c listen_addresses='' -c unix_socket_directories=$folder -c fsync=off -c max_connections=200"

SPECTRAL_PCA_TEST_POSTGRES="postgresql://tests@/postgres?host=$folder" "$@"
