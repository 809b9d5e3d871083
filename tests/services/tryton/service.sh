# shellcheck shell=bash disable=SC2154
"$services/tryton/start.sh" "$folder" "$port" >"$folder/log" 2>&1 &
await_port "$port" "$folder/log"
export TEST_TRYTON_URL=http://127.0.0.1:$port TEST_TRYTON_FILE=$folder/erp.sqlite
