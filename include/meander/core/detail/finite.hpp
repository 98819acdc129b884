/// Tests for infinities and NaN that still work where a user's -ffast-math has removed those of the standard library.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <meander/core/types.hpp>

namespace meander::detail {

/// The bits without the sign, which order numbers by their magnitude, with NaN last.
template <Real Scalar>
[[nodiscard]] MEANDER_INLINE auto magnitude_bits(const Scalar& value) {
    auto bits = std::bit_cast<std::conditional_t<std::same_as<Scalar, float>, std::uint32_t, std::uint64_t>>(value);
#if defined(__GNUC__)
    asm("" : "+r"(bits));  // Or the optimiser may recognise the test, and remove it too.
#endif
    return bits << 1U;
}

template <Real Scalar>
[[nodiscard]] MEANDER_INLINE bool is_finite(const Scalar& value) {
    return magnitude_bits(value) < ~decltype(magnitude_bits(value)){0} << std::numeric_limits<Scalar>::digits;
}

template <Real Scalar>
[[nodiscard]] MEANDER_INLINE bool is_nan(const Scalar& value) {
    return magnitude_bits(value) > ~decltype(magnitude_bits(value)){0} << std::numeric_limits<Scalar>::digits;
}

/// With -ffast-math, NaN compares equal to anything.
template <Real Scalar>
[[nodiscard]] MEANDER_INLINE bool is_zero(const Scalar& value) {
    return magnitude_bits(value) == 0;
}

}  // namespace meander::detail
