#!/usr/bin/env bash
# Checks formatting, clang-tidy's rules, Python's types and the shell scripts. Any finding fails.
# usage: scripts/lint.sh [--fix] [FILE.cpp...]    --fix formats; files narrow clang-tidy
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"
cd "$root"

files() { git ls-files --cached --others --exclude-standard --deduplicate -- "$@"; }

format=(--dry-run --Werror)
if [[ ${1:-} == --fix ]]; then
    format=(-i)
    shift
fi
install_for build
install_for test
install_for lint
cmake --preset release --log-level=WARNING -DERP_BRIDGE_TESTS=ON >/dev/null

files '*.cpp' '*.h' | xargs clang-format-22 "${format[@]}"
files '*.sh' .ci/run | xargs shellcheck --external-sources
files 'examples/*.py' 'scripts/*.py' 'tests/bench/*.py' | xargs mypy --strict --no-error-summary
if (($#)); then printf '%s\n' "$@"; else files '*.cpp'; fi | xargs scripts/tidy.py build
echo "Formatting, clang-tidy, mypy and shellcheck found nothing."
