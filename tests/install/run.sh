#!/usr/bin/env bash
# Installs the program as a stranger would, away from the checkout, and runs the demo from each:
# the .deb, the tarball, `cmake --install`, and a fresh clone of the last commit.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# runs_demo WHAT COMMAND
runs_demo() {
    (cd / && "$2" --demo --data-dir "$scratch/data" call get_partner partner_id=3 --json) |
        grep -F '"city":"Brussels"' >/dev/null
    echo "ok: $1 runs the demo"
}

"$root/scripts/package.sh" "$scratch/packages" >/dev/null
deb=$(echo "$scratch"/packages/*.deb)
apt-get install --simulate "$deb" >/dev/null # its dependencies exist
dpkg-deb --extract "$deb" "$scratch/deb"
runs_demo "the .deb" "$scratch/deb/usr/bin/erp-bridge"

mkdir "$scratch/tar"
tar -xf "$scratch"/packages/*.tar.gz -C "$scratch/tar" --strip-components=1
runs_demo "the tarball" "$scratch/tar/bin/erp-bridge"

cmake --install "$root/build" --prefix "$scratch/prefix" >/dev/null
runs_demo "cmake --install" "$scratch/prefix/bin/erp-bridge"

git clone --quiet "file://$root" "$scratch/clone"
"$scratch/clone/scripts/run.sh" --version >"$scratch/log" 2>&1 || {
    cat "$scratch/log" >&2
    exit 1
}
runs_demo "a fresh clone" "$scratch/clone/scripts/run.sh"
