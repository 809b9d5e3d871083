# shellcheck shell=bash
# Set-up that the other scripts share. Sourced; it sets $root.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)

# install_packages NAME...: installs those that are missing.
install_packages() {
    local name installed missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian: make sure that the equivalents of these are installed: $*"
        return
    fi
    installed=$(dpkg-query -W -f='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for name in "$@"; do
        [[ $'\n'$installed$'\n' == *$'\n'"installed $name"$'\n'* ]] || missing+=("$name")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
        -o DPkg::Lock::Timeout=600 --no-install-recommends "${missing[@]}"
}

# install_for STEP: the packages that packages.txt lists for that step.
install_for() {
    local names
    read -rd '' -a names < <(sed -n "s/^$1: //p" "$root/scripts/packages.txt") || true
    install_packages "${names[@]}"
}

has_node_22() { node -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' 2>/dev/null; }

# Puts Node.js 22 or later on PATH, from conda-forge if need be. Debian 12's is older.
use_node_22() {
    local conda
    PATH=$root/.deps/node/bin:$PATH
    conda=$(type -P micromamba mamba conda | head -n 1) || true
    if ! has_node_22 && [[ -n $conda ]]; then
        "$conda" create --yes --quiet --override-channels -c conda-forge -p "$root/.deps/node" nodejs=24
        hash -r
    fi
    has_node_22
}

# install_node_modules FOLDER
install_node_modules() {
    command -v npm >/dev/null || install_packages nodejs npm
    if [[ $1/package-lock.json -nt $1/node_modules ]]; then
        npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund --loglevel=error
    fi
}

# build_folder PRESET
build_folder() {
    if [[ $1 == release ]]; then echo "$root/build"; else echo "$root/build-$1"; fi
}

# build PRESET TARGET [-DNAME=VALUE]: configures when needed, then builds.
build() (
    folder=$(build_folder "$1")
    mkdir -p "$folder"
    # Some MCP clients start the server twice at once.
    exec 9>"$folder/.lock"
    flock 9
    cd "$root" || exit
    if [[ ! -e $folder/build.ninja || -n ${3:-} ]]; then
        cmake --preset "$1" --log-level=WARNING "${@:3}"
    fi
    cmake --build --preset "$1" --target "$2" --parallel "${JOBS:-$(nproc)}"
)
