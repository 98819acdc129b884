#pragma once

#include <algorithm>
#include <concepts>
#include <functional>
#include <utility>
#include <vector>

namespace meander {

/// Ascending, without repeats.
template <std::equality_comparable T, std::strict_weak_order<T, T> Precedes = std::less<>>
[[nodiscard]] std::vector<T> distinct(std::vector<T> values, Precedes precedes = {}) {
    std::sort(values.begin(), values.end(), precedes);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
}

namespace detail {

/// Largest key first, and equal keys by the items' own order.
template <std::totally_ordered T, std::invocable<const T&> Key>
void sort_descending(std::vector<T>& items, const Key& key) {
    std::sort(items.begin(), items.end(),
              [&](const T& a, const T& b) { return std::pair(key(a), b) > std::pair(key(b), a); });
}

}  // namespace detail

}  // namespace meander
