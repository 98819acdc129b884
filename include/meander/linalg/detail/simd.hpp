/// The vectors that kernels are written on. The compiler's vector extensions give them any processor's instructions.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <meander/linalg/detail/instructions.hpp>

#if defined(__GNUC__)
#define MEANDER_UNROLL _Pragma("GCC unroll 16")
#else
#define MEANDER_UNROLL
#endif

namespace meander::detail {

/// Of one number, and without the extensions, it is that number.
template <class T, int Bytes>
struct PacketOf : std::type_identity<T> {};

#if defined(__GNUC__)
template <class T, int Bytes>
    requires(Bytes > sizeof(T))
struct PacketOf<T, Bytes> {
    // NOLINTNEXTLINE(modernize-use-using): GCC drops the attributes from an alias of a dependent type.
    typedef T type __attribute__((vector_size(Bytes), aligned(sizeof(T))));
};
#endif

/// A register of Scalar. Instruction sets differ in how they pass one, so a function that takes or returns one by value
/// is always inlined.
template <Real Scalar, int Bytes = Portable::bytes>
struct Simd {
    using Packet = typename PacketOf<Scalar, Bytes>::type;
    static constexpr Index width = sizeof(Packet) / sizeof(Scalar);  // NOLINT(bugprone-sizeof-expression)

    Packet packet;

    static MEANDER_INLINE Simd all(Scalar value) { return {value - Packet{}}; }
    static MEANDER_INLINE Simd load(const Scalar* from) { return {*reinterpret_cast<const Packet*>(from)}; }
    MEANDER_INLINE void store(Scalar* to) const { *reinterpret_cast<Packet*>(to) = packet; }

    [[nodiscard]] MEANDER_INLINE Scalar sum() const {
        if constexpr (width == 1) {
            return packet;
        } else {
            return halves_added(std::make_index_sequence<width / 2>()).sum();
        }
    }

    friend MEANDER_INLINE Simd operator+(const Simd& a, const Simd& b) { return {a.packet + b.packet}; }
    friend MEANDER_INLINE Simd operator-(const Simd& a, const Simd& b) { return {a.packet - b.packet}; }
    friend MEANDER_INLINE Simd operator*(const Simd& a, const Simd& b) { return {a.packet * b.packet}; }
    friend MEANDER_INLINE Simd operator/(const Simd& a, const Simd& b) { return {a.packet / b.packet}; }
    friend MEANDER_INLINE Simd max(const Simd& a, const Simd& b) { return a.below(b, b, a); }
    friend MEANDER_INLINE Simd min(const Simd& a, const Simd& b) { return b.below(a, b, a); }
    /// a * b + c
    friend MEANDER_INLINE Simd madd(const Simd& a, const Simd& b, const Simd& c) {
        return {a.packet * b.packet + c.packet};
    }

    /// For arguments from -32 to 0: a series for e^(a/32), squared five times.
    friend MEANDER_INLINE Simd exp_of_negative(const Simd& a) {
        const Simd small = a * all(Scalar{1} / 32);
        Simd excess = all(0);
        MEANDER_UNROLL
        for (int k = std::same_as<Scalar, float> ? 9 : 17; k > 0; --k)
            excess = madd(excess, small, small) * all(Scalar{1} / static_cast<Scalar>(k));
        Simd power = excess + all(1);
        MEANDER_UNROLL
        for (int squaring = 0; squaring < 5; ++squaring) power = power * power;
        return power;
    }

    /// In each lane, `then` if this is less than `other`.
    [[nodiscard]] MEANDER_INLINE Simd below(const Simd& other, const Simd& then, const Simd& otherwise) const {
        if constexpr (Bytes <= 32) {
            return {packet < other.packet ? then.packet : otherwise.packet};
        } else {
            // GCC 12 compares wider vectors lane by lane, unless the whole file is compiled for them.
            using Bits =
                typename PacketOf<std::conditional_t<sizeof(Scalar) == 4, std::int32_t, std::int64_t>, Bytes>::type;
            const Bits less = reinterpret_cast<Bits>(packet - other.packet) >> (8 * sizeof(Scalar) - 1);
            return {reinterpret_cast<Packet>((reinterpret_cast<Bits>(then.packet) & less) |
                                             (reinterpret_cast<Bits>(otherwise.packet) & ~less))};
        }
    }

private:
    template <std::size_t... Lanes>
    [[nodiscard]] MEANDER_INLINE Simd<Scalar, Bytes / 2> halves_added(std::index_sequence<Lanes...>) const {
        if constexpr (width == 2) {
            return {packet[0] + packet[1]};
        } else {
            return {__builtin_shufflevector(packet, packet, Lanes...) +
                    __builtin_shufflevector(packet, packet, (Lanes + width / 2)...)};
        }
    }
};

/// One number, for what is left at the end of a row.
template <Real Scalar>
using Single = Simd<Scalar, sizeof(Scalar)>;

/// How many Scalar the kernels take at once on this processor.
template <Real Scalar>
[[nodiscard]] Index register_width() {
    return register_bytes() / static_cast<Index>(sizeof(Scalar));
}

/// Stands for the type V in a call, without passing a register.
template <class V>
using Lanes = std::type_identity<V>;

/// Calls body(lanes, i) over 0 .. size: with whole registers first, then with single numbers.
template <Real Scalar, int Bytes = Portable::bytes, class Body>
MEANDER_INLINE void for_lanes(Index size, const Body& body) {
    using V = Simd<Scalar, Bytes>;
    const Index whole = size & -V::width;
    for (Index i = 0; i < whole; i += V::width) body(Lanes<V>{}, i);
    for (Index i = whole; i < size; ++i) body(Lanes<Single<Scalar>>{}, i);
}

template <int Bytes = Portable::bytes, Real Scalar>
[[nodiscard]] MEANDER_INLINE Scalar dot(const Scalar* x, const Scalar* y, Index size) {
    using V = Simd<Scalar, Bytes>;
    V even = V::all(0);
    V odd = V::all(0);
    const Index whole = size & -(2 * V::width);
    for (Index i = 0; i < whole; i += 2 * V::width) {
        even = madd(V::load(x + i), V::load(y + i), even);
        odd = madd(V::load(x + i + V::width), V::load(y + i + V::width), odd);
    }
    Scalar total = (even + odd).sum();
    for (Index i = whole; i < size; ++i) total += x[i] * y[i];
    return total;
}

/// Also where the squares of floats would overflow or vanish.
template <Real Scalar>
[[nodiscard]] double squared_length(const Scalar* x, Index size) {
    // Most rows of floats are of a size that their own precision holds well.
    const double quick = dot(x, x, size);
    if (std::same_as<Scalar, double> || (size <= 1024 && quick > 1e-20 && quick < 1e30)) return quick;
    double total = 0;
    for (Index i = 0; i < size; ++i) total += static_cast<double>(x[i]) * x[i];
    return total;
}

/// y += factor * x
template <int Bytes = Portable::bytes, Real Scalar>
MEANDER_INLINE void axpy(Scalar factor, const Scalar* x, Scalar* y, Index size) {
    for_lanes<Scalar, Bytes>(size, [=]<class V>(Lanes<V>, Index i) MEANDER_KERNEL {
        madd(V::all(factor), V::load(x + i), V::load(y + i)).store(y + i);
    });
}

/// How many cache lines a kernel keeps on their way from memory. With 32, a gather beyond the cache takes 1.7 times as
/// long; many more would push each other out of the first level.
inline constexpr Index lines_in_flight = 192;

MEANDER_INLINE void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
    __builtin_prefetch(address);
#endif
}

}  // namespace meander::detail
