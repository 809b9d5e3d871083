#!/usr/bin/env bash
# Rewrites the files that follow from the declarations of tools and settings.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."

scripts/run.sh reference tools >docs/tools.md
scripts/run.sh reference settings >docs/settings.md
scripts/run.sh reference env >config/.env.example
scripts/run.sh reference yaml >config/erp-bridge.yaml
