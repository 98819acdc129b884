/// The dense product on one thread, for a left factor that is too tall for any cache.
///
/// A general product first copies both factors into panels, which costs as much as the arithmetic when the right one
/// has 16 columns. This one reads the left factor in place, once, and prefetches its next rows meanwhile.
#pragma once

#include <cstdint>

#include <meander/core/config.hpp>
#include <meander/linalg/view.hpp>

namespace meander {

/// What a product does to its output.
enum class Update : std::uint8_t { assign, add, subtract };

namespace detail {

/// Rows that make whole tiles on any processor.
inline constexpr Index whole_tiles = 24;

/// Updates `out` with a * b, or with a^T * b. `rows_after` rows follow `a` in memory and may be prefetched.
template <bool Transposed, Real Scalar>
void gemm(ConstView<Scalar> a, ConstView<Scalar> b, View<Scalar> out, Update update, Index rows_after = 0);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/linalg/detail/gemm.ipp>
#endif
