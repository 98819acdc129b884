# Sourced by the scripts here: installs what a build needs, where it is missing.

# install_packages PACKAGE...: Debian's names. Without apt, CMake downloads the libraries that it cannot find.
install_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    { "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"; } \
        </dev/null >/dev/null || echo "Could not install them; trying the build without." >&2
}

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${MEANDER_BUILD_DIR:-$root/build}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
command_packages=(g++ cmake make libeigen3-dev libspectra-dev libcli11-dev nlohmann-json3-dev zlib1g-dev libpugixml-dev)
