# shellcheck shell=bash
# Set-up shared by the scripts. Its messages go to standard error, which leaves standard output to the program.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(g++ cmake ninja-build pkgconf catch2 libassimp-dev libsimdjson-dev libcli11-dev libcpp-httplib-dev libdeflate-dev
    libdraco-dev libfmt-dev libglm-dev libhwy-dev libmeshoptimizer-dev libstb-dev libtbb-dev libwebp-dev nlohmann-json3-dev)

# install_packages PACKAGE...: installs the missing ones on Debian and its relatives, and lists all of them elsewhere.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This needs what Debian calls: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}

# The tools of package.json, which lint the pages and drive Chromium.
install_node_modules() {
    command -v npm >/dev/null || install_packages nodejs npm
    [[ $root/node_modules/.package-lock.json -nt $root/package-lock.json ]] || (cd "$root" && npm ci >&2)
}

# configure PRESET [CMAKE OPTION...]
configure() {
    install_packages "${build_packages[@]}"
    cmake -S "$root" --log-level=WARNING --preset "$@" >/dev/null
}

# build PRESET [TARGET...]
build() {
    local preset=$1
    shift
    (cd "$root" && cmake --build --preset "$preset" --parallel "$(nproc)" --target "${@:-all}") >&2
}
