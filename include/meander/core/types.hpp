#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#if defined(__GNUC__)
#define MEANDER_KERNEL __attribute__((always_inline))
#define MEANDER_OUTLINED __attribute__((noinline))
#else
#define MEANDER_KERNEL
#define MEANDER_OUTLINED
#endif
#define MEANDER_INLINE inline MEANDER_KERNEL

namespace meander {

/// Sizes and positions; the same type as Eigen::Index.
using Index = std::ptrdiff_t;

/// A node's row in its graph. Narrow, because the sparse kernel reads one per edge.
using Node = std::int32_t;

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

namespace detail {

[[nodiscard]] constexpr Index ceil_div(Index numerator, Index denominator) {
    return (numerator + denominator - 1) / denominator;
}

[[nodiscard]] constexpr Index round_up(Index value, Index multiple) { return ceil_div(value, multiple) * multiple; }

}  // namespace detail

/// 0, 1, ..., size - 1
[[nodiscard]] inline std::vector<Node> all_nodes(Index count) {
    std::vector<Node> nodes(count);
    std::iota(nodes.begin(), nodes.end(), 0);
    return nodes;
}

}  // namespace meander
