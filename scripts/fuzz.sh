#!/usr/bin/env bash
# Builds the fuzz targets, or those that are named, and runs each for a time. A finding ends the run.
# usage: scripts/fuzz.sh [SECONDS] [TARGET...]    e.g. 300 sqlite postgres
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

seconds=${1:-60}
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: scripts/fuzz.sh [SECONDS] [TARGET...]" >&2
    exit 2
fi
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(basename -s .txt "$root"/tests/fuzz/seeds/*)
install_for build
install_for fuzz

for target in "${targets[@]}"; do
    build fuzz "fuzz_$target"
    seeds=$root/tests/fuzz/seeds/$target.txt
    folder=$(build_folder fuzz)/runs/$target
    mkdir -p "$folder/corpus"
    cd "$folder"
    awk -v RS='\n%%\n' '{ printf "%s", $0 > ("corpus/seed-" NR) }' "$seeds"
    grep -oE '[A-Za-z_/]{2,}' "$seeds" | sort -u | sed 's/.*/"&"/' >words
    if ! TMPDIR=$folder "../../tests/fuzz/fuzz_$target" corpus -dict=words -max_len=1000 \
        -max_total_time="$seconds" -timeout=20 -artifact_prefix="$folder/" 2>log; then
        sed '/^#[0-9]*\t/d' log | tail -n 60
        exit 1
    fi
    echo "$target: $(tail -n 1 log)"
done
