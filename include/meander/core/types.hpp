#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace meander {

/// Sizes and positions; the same type as Eigen::Index.
using Index = std::ptrdiff_t;

/// A node's row in its graph. Narrow, because the sparse kernel reads one per edge.
using Node = std::int32_t;

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

[[nodiscard]] constexpr Index ceil_div(Index numerator, Index denominator) {
    return (numerator + denominator - 1) / denominator;
}

[[nodiscard]] constexpr Index round_up(Index value, Index multiple) { return ceil_div(value, multiple) * multiple; }

}  // namespace meander
