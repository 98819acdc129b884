#pragma once

#include <algorithm>
#include <concepts>
#include <functional>
#include <vector>

namespace meander {

/// Ascending, without repeats.
template <std::equality_comparable T, std::strict_weak_order<T, T> Precedes = std::less<>>
[[nodiscard]] std::vector<T> distinct(std::vector<T> values, Precedes precedes = {}) {
    std::sort(values.begin(), values.end(), precedes);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
}

}  // namespace meander
