#pragma once

#include <algorithm>
#include <limits>
#include <tuple>
#include <vector>

#include <meander/graph/edges.hpp>

namespace meander::detail {

/// Higher scores first, then lower nodes. The order is total, so a ranking does not depend on who found a pair first.
[[nodiscard]] inline bool ranks_before(const ScoredPair& a, const ScoredPair& b) {
    return std::tie(b.score, a.source, a.target) < std::tie(a.score, b.source, b.target);
}

/// The best of the pairs offered so far, in a heap with the worst on top.
class BestPairs {
public:
    explicit BestPairs(Index capacity) : capacity_(capacity) {}

    /// A pair that scores less cannot get in.
    [[nodiscard]] float floor() const { return full() ? heap_.front().score : -std::numeric_limits<float>::infinity(); }
    [[nodiscard]] bool accepts(const ScoredPair& pair) const { return !full() || ranks_before(pair, heap_.front()); }

    void offer(const ScoredPair& pair) {
        if (!accepts(pair)) return;
        if (full()) {
            std::pop_heap(heap_.begin(), heap_.end(), ranks_before);
            heap_.pop_back();
        }
        heap_.push_back(pair);
        std::push_heap(heap_.begin(), heap_.end(), ranks_before);
    }

    [[nodiscard]] std::vector<ScoredPair> sorted() && {
        std::sort(heap_.begin(), heap_.end(), ranks_before);
        return std::move(heap_);
    }

private:
    [[nodiscard]] bool full() const { return std::ssize(heap_) == capacity_; }

    Index capacity_;
    std::vector<ScoredPair> heap_;
};
}  // namespace meander::detail
