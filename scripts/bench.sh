#!/usr/bin/env bash
# Builds the program and runs the benchmarks, or those that are named: scripts/bench.sh demo erp
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

install_for build
install_for test
build release erp-bridge
exec python3 "$root/tests/bench/main.py" "$@"
