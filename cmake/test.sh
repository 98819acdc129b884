#!/usr/bin/env bash
# Builds everything and runs the tests. Arguments go to CMake.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

install_packages "${command_packages[@]}" catch2 git
cmake -S "$root" -B "$build" -DMEANDER_BUILD_TESTS=ON "$@"
cmake --build "$build" --parallel "$jobs"
ctest --test-dir "$build" --parallel "$jobs" --output-on-failure
