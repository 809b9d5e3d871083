#!/usr/bin/env bash
# Installs what is missing, builds build/erp-bridge when needed, and runs it with the arguments.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

# stdin and stdout carry MCP, so the set-up touches neither.
{
    install_for build
    build release erp-bridge | sed -u '/^ninja: no work to do/d; /Re-checking globbed/d'
} </dev/null >&2
exec "$root/build/erp-bridge" "$@"
