#!/usr/bin/env bash
# Installs what is missing, builds, starts the servers that the tests need, and runs all tests.
# usage: [PRESET=release|asan|tsan] scripts/test.sh [CTEST_OPTIONS...]    e.g. -R '^erp\.'
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

preset=${PRESET:-release}
install_for build
install_for test

use_node_22 || echo "No Node.js 22 or later: the conformance and OAuth tests will be skipped." >&2
install_node_modules "$root/tests/e2e"
build "$preset" all -DERP_BRIDGE_TESTS=ON

"$root/tests/services/with_services.sh" \
    ctest --test-dir "$(build_folder "$preset")" --parallel "${JOBS:-$(nproc)}" \
    --output-on-failure --no-tests=error "$@"
