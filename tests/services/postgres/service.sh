# shellcheck shell=bash disable=SC2154
"$services/postgres/start.sh" "$folder" "$port" >"$folder/log" 2>&1 &
await_port "$port" "$folder/log"
until pg_isready --quiet --host 127.0.0.1 --port "$port"; do
    kill -0 $! # or else it has failed since it began to listen
    sleep 0.1
done
export TEST_POSTGRES_URL=postgresql://postgres:postgres-test-pw-1@127.0.0.1:$port
