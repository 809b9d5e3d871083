#!/usr/bin/env bash
# Runs a command while throw-away servers listen on loopback, and ends them afterwards.
# usage: [SERVICES="tryton ..."] with_services.sh COMMAND...
#
# Each tests/services/NAME/service.sh is sourced with $folder, an empty one of its own, and $port.
# It starts its server in the background, calls await_port, and exports what the tests need.
set -euo pipefail
services=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
chmod go+x "$scratch" # a server may run as another user

stop_services() {
    local started
    mapfile -t started < <(jobs -p)
    ((${#started[@]} == 0)) || kill "${started[@]}" 2>/dev/null || true
    wait
    rm -rf "$scratch"
}
trap stop_services EXIT

free_port() {
    python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

# await_port PORT LOG: waits for the last background job to listen.
await_port() {
    local limit=$((SECONDS + 600))
    until (: <"/dev/tcp/127.0.0.1/$1") 2>/dev/null; do
        if ! kill -0 $! 2>/dev/null || ((SECONDS > limit)); then
            cat "$2" >&2
            exit 1
        fi
        sleep 0.1
    done
}

for script in "$services"/*/service.sh; do
    name=$(basename "$(dirname "$script")")
    [[ " ${SERVICES-$name} " == *" $name "* ]] || continue
    folder=$scratch/$name
    mkdir "$folder"
    # shellcheck disable=SC2034
    port=$(free_port)
    # shellcheck source=/dev/null
    source "$script"
done
"$@"
