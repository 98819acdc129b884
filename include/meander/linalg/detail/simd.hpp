/// The vector instructions that the kernels use, on Eigen's packets: AVX-512, AVX2, SSE, NEON, or plain scalars.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <Eigen/Core>

#include <meander/core/types.hpp>

#if defined(__GNUC__)
#define MEANDER_UNROLL _Pragma("GCC unroll 16")
#else
#define MEANDER_UNROLL
#endif

namespace meander::detail {

/// A register of Scalar; with Wide false, a single Scalar, for what is left at the end of a row.
template <Real Scalar, bool Wide = true>
struct Simd {
    using Traits = Eigen::internal::packet_traits<Scalar>;
    using Choice = std::conditional_t<Wide, Traits, std::type_identity<Scalar>>;
    using Packet = typename Choice::type;
    static constexpr Index width = Wide ? Index{Traits::size} : 1;

    Packet packet;

    static MEANDER_INLINE Simd all(Scalar value) { return {Eigen::internal::pset1<Packet>(value)}; }
    static MEANDER_INLINE Simd load(const Scalar* from) { return {Eigen::internal::ploadu<Packet>(from)}; }
    MEANDER_INLINE void store(Scalar* to) const { Eigen::internal::pstoreu(to, packet); }
    [[nodiscard]] MEANDER_INLINE Scalar sum() const { return Eigen::internal::predux(packet); }

    friend MEANDER_INLINE Simd operator+(Simd a, Simd b) { return {Eigen::internal::padd(a.packet, b.packet)}; }
    friend MEANDER_INLINE Simd operator-(Simd a, Simd b) { return {Eigen::internal::psub(a.packet, b.packet)}; }
    friend MEANDER_INLINE Simd operator*(Simd a, Simd b) { return {Eigen::internal::pmul(a.packet, b.packet)}; }
    friend MEANDER_INLINE Simd operator/(Simd a, Simd b) { return {Eigen::internal::pdiv(a.packet, b.packet)}; }
    friend MEANDER_INLINE Simd max(Simd a, Simd b) { return {Eigen::internal::pmax(a.packet, b.packet)}; }
    friend MEANDER_INLINE Simd min(Simd a, Simd b) { return {Eigen::internal::pmin(a.packet, b.packet)}; }
    friend MEANDER_INLINE Simd exp(Simd a) { return {Eigen::internal::pexp(a.packet)}; }
    /// a * b + c
    friend MEANDER_INLINE Simd madd(Simd a, Simd b, Simd c) {
        return {Eigen::internal::pmadd(a.packet, b.packet, c.packet)};
    }
};

/// Calls body(simd, i) over 0 .. size: with whole registers first, then with single numbers.
template <Real Scalar, std::invocable<Simd<Scalar>, Index> Body>
MEANDER_INLINE void for_lanes(Index size, const Body& body) {
    const Index whole = size & -Simd<Scalar>::width;
    for (Index i = 0; i < whole; i += Simd<Scalar>::width) body(Simd<Scalar>{}, i);
    for (Index i = whole; i < size; ++i) body(Simd<Scalar, false>{}, i);
}

template <Real Scalar>
[[nodiscard]] MEANDER_INLINE Scalar dot(const Scalar* x, const Scalar* y, Index size) {
    using V = Simd<Scalar>;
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

/// In double precision, which the square of no float leaves.
template <Real Scalar>
[[nodiscard]] double squared_length(const Scalar* x, Index size) {
    constexpr Index chains = 16;
    std::array<double, chains> sums{};
    const Index whole = size & -chains;
    for (Index i = 0; i < whole; i += chains) {
        for (Index k = 0; k < chains; ++k) sums[k] += static_cast<double>(x[i + k]) * x[i + k];
    }
    double total = 0;
    for (Index i = whole; i < size; ++i) total += static_cast<double>(x[i]) * x[i];
    for (const double sum : sums) total += sum;
    return total;
}

/// y += factor * x
template <Real Scalar>
MEANDER_INLINE void axpy(Scalar factor, const Scalar* x, Scalar* y, Index size) {
    for_lanes<Scalar>(size,
                      [=]<class V>(V, Index i) { madd(V::all(factor), V::load(x + i), V::load(y + i)).store(y + i); });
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
