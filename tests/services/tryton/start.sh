#!/usr/bin/env bash
# Runs a throw-away Tryton on loopback, in the foreground, with the database "erp" of seed.py.
# usage: start.sh FOLDER PORT [SCRIPT]    SCRIPT adds more data; it is run as seed.py is
# Logins: admin / admin-test-pw-1, and those at the end of seed.py.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
folder=$(cd "${1:?usage: start.sh FOLDER PORT [SCRIPT]}" && pwd)
scripts=("$here/seed.py" "${@:3}")
config=$folder/trytond.conf
cat >"$config" <<CONF
[database]
uri = sqlite://
path = $folder
[web]
listen = 127.0.0.1:${2:?usage: start.sh FOLDER PORT [SCRIPT]}
CONF

# Seeding takes half a minute, and its dates count from today, so it is kept for the day.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/erp-bridge-tryton
seeded=$cache/$(date +%F)-$(cat "$0" "${scripts[@]}" | sha256sum | cut -c1-16).sqlite
if [[ -e $seeded ]]; then
    cp "$seeded" "$folder/erp.sqlite"
else
    : >"$folder/erp.sqlite"
    echo admin-test-pw-1 >"$folder/password"
    TRYTONPASSFILE=$folder/password trytond-admin -c "$config" -d erp --all --email admin@example.test
    trytond-admin -c "$config" -d erp -u account_invoice sale --activate-dependencies
    # Other interpreters do not see Debian's modules.
    for script in "${scripts[@]}"; do /usr/bin/python3 "$script" "$config" erp; done
    mkdir -p "$cache"
    find "$cache" -type f -mtime +0 -delete
    cp "$folder/erp.sqlite" "$seeded.$$"
    mv "$seeded.$$" "$seeded"
fi
exec trytond -c "$config" -d erp
