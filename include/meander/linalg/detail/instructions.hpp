/// Chooses a kernel's instruction set at run time, so that a program is fast without a compiler flag.
///
/// Nothing here depends on the flags of the file that includes it. Files of one program may therefore differ in them.
#pragma once

#include <concepts>
#include <cstdlib>
#include <string_view>

#include <meander/core/types.hpp>

namespace meander::detail {

/// An instruction set, by the bytes in a register.
template <int Bytes>
struct Registers {
    static constexpr int bytes = Bytes;
};

/// SSE2 or NEON, which every processor has.
using Portable = Registers<16>;

/// Calls the kernel, compiled for these registers. What it calls gets their instructions only by being inlined, so mark
/// it, and every function on the way to a Simd, with MEANDER_KERNEL.
template <std::invocable Kernel>
void run_on(Portable /*registers*/, const Kernel& kernel) {
    kernel();
}

#if defined(__GNUC__) && defined(__x86_64__)

template <std::invocable Kernel>
__attribute__((target("avx2,fma"), flatten, noinline)) void run_on(Registers<32> /*registers*/, const Kernel& kernel) {
    kernel();
}

template <std::invocable Kernel>
__attribute__((target("avx2,fma,avx512f,avx512vl,avx512dq"), flatten, noinline)) void run_on(
    Registers<64> /*registers*/, const Kernel& kernel) {
    kernel();
}

/// The processor's widest, or less if the variable MEANDER_INSTRUCTIONS is avx2 or sse2.
[[nodiscard]] inline int register_bytes() {
    static const int bytes = [] {
        __builtin_cpu_init();
        const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
        const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq");
        const char* const setting = std::getenv("MEANDER_INSTRUCTIONS");
        const std::string_view most = setting != nullptr ? setting : "";
        return most == "sse2" || !avx2 ? 16 : most == "avx2" || !avx512 ? 32 : 64;
    }();
    return bytes;
}

/// Calls body(registers) with those of register_bytes().
template <class Body>
MEANDER_INLINE void with_registers(const Body& body) {
    const int bytes = register_bytes();
    bytes == 64 ? body(Registers<64>{}) : bytes == 32 ? body(Registers<32>{}) : body(Portable{});
}

#else

[[nodiscard]] inline int register_bytes() { return Portable::bytes; }

template <class Body>
MEANDER_INLINE void with_registers(const Body& body) {
    body(Portable{});
}

#endif

/// Runs kernel(registers) on the widest.
template <class Kernel>
MEANDER_INLINE void vectorized(const Kernel& kernel) {
    with_registers([&](auto registers)
                       MEANDER_KERNEL { run_on(registers, [&]() MEANDER_KERNEL { kernel(registers); }); });
}

}  // namespace meander::detail
