# shellcheck shell=bash disable=SC2154
# PgBouncer before the PostgreSQL service. All its clients take turns on one session.

[[ -n ${TEST_POSTGRES_URL:-} ]] || return 0
server_port=${TEST_POSTGRES_URL##*:}
echo '"postgres" "postgres-test-pw-1"' >"$folder/users"
cat >"$folder/pgbouncer.ini" <<END
[databases]
* = host=127.0.0.1 port=$server_port
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = $port
unix_socket_dir =
auth_type = md5
auth_file = $folder/users
pool_mode = transaction
default_pool_size = 1
END
as_user=()
((EUID != 0)) || as_user=(--user postgres) # it refuses to run as root
PATH=$PATH:/usr/sbin pgbouncer "${as_user[@]}" "$folder/pgbouncer.ini" >"$folder/log" 2>&1 &
await_port "$port" "$folder/log"
export TEST_POOLER_URL=${TEST_POSTGRES_URL%:*}:$port
