#!/usr/bin/env bash
# Builds a .deb and a tarball, into the given folder or else build/packages.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

install_for build
install_for package
build release erp-bridge
cpack --config "$root/build/CPackConfig.cmake" -B "${1:-$root/build/packages}"
