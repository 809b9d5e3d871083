#!/usr/bin/env bash
# Builds the program and runs the benchmarks, or those that are named: scripts/bench.sh race erp
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

install_for build
install_for test
if (($# == 0)) || [[ " $* " == *" race "* ]]; then
    use_node_22 || { echo "The race needs Node.js 22 or later, or micromamba to fetch it." >&2 && exit 1; }
    install_node_modules "$root/tests/bench/peers"
fi
build release erp-bridge
exec python3 "$root/tests/bench/main.py" "$@"
