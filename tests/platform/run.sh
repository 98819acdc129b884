#!/usr/bin/env bash
# One program on any processor and under any flags. The argument is a scratch folder. It needs an x86-64 machine,
# qemu-user and g++-aarch64-linux-gnu.
set -euo pipefail
tests=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1" && cd "$1"
flags=(-std=c++20 -I"$tests/../include" -I"$tests" -isystem /usr/include/eigen3 -idirafter /usr/include)

printf '#include "%s"\n' support/main.cpp linalg/kernels.cpp embed/multiscale.cpp >arm.cpp
aarch64-linux-gnu-g++ "${flags[@]}" -O1 -static arm.cpp -o arm &

g++ "${flags[@]}" -O2 -c "$tests/platform/main.cpp" -o main.o
g++ "${flags[@]}" -O2 -ffast-math -c "$tests/platform/main.cpp" -o fast-math.o
g++ "${flags[@]}" -O1 -c "$tests/platform/other.cpp" -o plain.o
g++ "${flags[@]}" -O2 -march=native -c "$tests/platform/other.cpp" -o native.o
# The linker keeps the first copy of each inline function, so both orders count.
for objects in "main.o native.o" "native.o main.o" "fast-math.o plain.o" "main.o plain.o"; do
    g++ $objects -o program
    ./program
done
qemu-x86_64 -cpu Nehalem ./program | grep 'of 16 bytes'

wait $!
qemu-aarch64 ./arm
