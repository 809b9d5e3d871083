#!/usr/bin/env bash
# Runs a throw-away PostgreSQL on loopback, in the foreground. Login: postgres / postgres-test-pw-1
# usage: start.sh FOLDER PORT
set -euo pipefail
folder=$(cd "${1:?usage: start.sh FOLDER PORT}" && pwd)
port=${2:?usage: start.sh FOLDER PORT}
programs=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
[[ -x $programs/initdb ]] || programs=$(pg_config --bindir)

echo postgres-test-pw-1 >"$folder/password"
as_owner=()
if ((EUID == 0)); then # which the server refuses to run as
    chown -R postgres "$folder"
    as_owner=(setpriv --reuid postgres --regid postgres --clear-groups)
fi
cd "$folder"
"${as_owner[@]}" "$programs/initdb" --pgdata data --username postgres --pwfile password \
    --auth md5 --encoding UTF8 --locale C.UTF-8 --no-sync
exec "${as_owner[@]}" "$programs/postgres" -D data -p "$port" -c listen_addresses=127.0.0.1 \
    -c unix_socket_directories= -c fsync=off -c max_locks_per_transaction=256
