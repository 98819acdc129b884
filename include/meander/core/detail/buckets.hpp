#pragma once

#include <utility>
#include <vector>

#include <meander/core/types.hpp>

namespace meander::detail {

/// The middle of a parallel counting sort. Turns counts[piece][bucket] into the position at which that piece writes
/// its first item of that bucket, and returns where each bucket starts, with the total at the end.
[[nodiscard]] inline std::vector<Index> place_buckets(std::vector<std::vector<Index>>& counts, Index buckets) {
    std::vector<Index> starts{0};
    Index total = 0;
    for (Index bucket = 0; bucket < buckets; ++bucket) {
        for (std::vector<Index>& piece : counts) total += std::exchange(piece[bucket], total);
        starts.push_back(total);
    }
    return starts;
}

}  // namespace meander::detail
