#!/usr/bin/env bash
# Builds the meander command, and embeds a graph with it.
#   cmake/embed.sh                      the karate club, to embedding.tsv
#   cmake/embed.sh EDGES [OPTION...]    your graph, with any options of `meander embed`
set -euo pipefail
source "$(dirname "$0")/setup.sh"

install_packages "${command_packages[@]}"
[ -f "$build/CMakeCache.txt" ] || first_time=(-DMEANDER_BUILD_TESTS=OFF)
cmake -S "$root" -B "$build" ${first_time[@]+"${first_time[@]}"} >/dev/null
cmake --build "$build" --target meander-cli --parallel "$jobs" >&2

if [ $# = 0 ]; then
    "$build/bin/meander" generate karate -o "$build/karate.txt"
    set -- "$build/karate.txt" --dim 8
fi
for argument in "$@"; do
    case $argument in -o* | --output*) exec "$build/bin/meander" embed "$@" ;; esac
done
"$build/bin/meander" embed "$@" -o embedding.tsv
echo "wrote embedding.tsv; the command is $build/bin/meander" >&2
