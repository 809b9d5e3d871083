#!/usr/bin/env bash
# Installs what is missing, builds, starts the servers that the tests need, and runs all tests.
# usage: [PRESET=release|asan|tsan] scripts/test.sh [CTEST_OPTIONS...]    e.g. -R '^erp\.'
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

preset=${PRESET:-release}
install_for build
install_for test

# The conformance runner and the OpenID provider need a newer Node.js than Debian 12's.
PATH=$root/.deps/node/bin:$PATH
has_node_22() { node -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' 2>/dev/null; }
conda=$(type -P micromamba mamba conda | head -n 1) || true
if ! has_node_22 && [[ -n $conda ]]; then
    "$conda" create --yes --quiet --override-channels -c conda-forge -p "$root/.deps/node" nodejs=24
    hash -r
fi
has_node_22 || echo "No Node.js 22 or later: the conformance and OAuth tests will be skipped." >&2
command -v npm >/dev/null || install_packages nodejs npm
if [[ $root/tests/e2e/package-lock.json -nt $root/tests/e2e/node_modules ]]; then
    npm ci --prefix "$root/tests/e2e" --ignore-scripts --no-audit --no-fund --loglevel=error
fi
build "$preset" all -DERP_BRIDGE_TESTS=ON

"$root/tests/services/with_services.sh" \
    ctest --test-dir "$(build_folder "$preset")" --parallel "${JOBS:-$(nproc)}" \
    --output-on-failure --no-tests=error "$@"
