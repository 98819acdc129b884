/// Choosing the few counterfactuals that serve the inputs best.
#pragma once

#include <algorithm>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

#include <meander/explain/detail/candidates.hpp>
#include <meander/explain/detail/tracker.hpp>

namespace meander::detail {

/// Each follows all inputs.
using Trackers = std::vector<std::shared_ptr<Tracker>>;

/// -1 if it is not there.
inline Index position_in(const Trackers& trackers, const std::shared_ptr<Tracker>& tracker) {
    const auto found = std::ranges::find(trackers, tracker);
    return found == trackers.end() ? -1 : found - trackers.begin();
}

/// What an input is worth at a distance: 1 within the budget.
struct Worth {
    double budget = 0;
    /// The credit for a near miss, which shows the local search where coverage is to be had.
    double promise = 0;
    /// The credit for being closer, out to a few budgets, which lowers the cost of those who are not covered.
    double closeness = 0;

    [[nodiscard]] double operator()(double distance) const {
        const double ratio = distance * (1 / budget);
        const double near = std::max(0.0, 3 - 2 * ratio);
        return (distance <= budget ? 1 : promise * near * near) + closeness * std::clamp(1.5 - 0.5 * ratio, 0.0, 1.0);
    }
};

/// For each input, its worth under the best of the trackers other than `without`.
inline std::vector<double> served(const Trackers& trackers, const Worth& worth, Index inputs, Index without = -1) {
    std::vector<double> best(inputs);
    for (Index t = 0; t < std::ssize(trackers); ++t) {
        for (Index i = 0; i < inputs && t != without; ++i)
            best[i] = std::max(best[i], worth(trackers[t]->distances()[i]));
    }
    return best;
}

inline double added_worth(const Tracker& tracker, std::span<const double> already, const Worth& worth) {
    double total = 0;
    for (std::size_t i = 0; i < already.size(); ++i) total += std::max(0.0, worth(tracker.distances()[i]) - already[i]);
    return total;
}

/// Takes up to `size` from the pool, each time the one that adds most. After the first, one that adds nothing is not
/// taken.
inline Trackers take_greedily(Trackers& pool, Index size, const Worth& worth) {
    Trackers chosen;
    std::vector<double> already(pool.empty() ? 0 : pool[0]->inputs().size());
    // Gains only fall, so one that is still the largest when it is brought up to date is the best.
    std::vector<double> gains(pool.size(), unknown_distance);
    while (std::ssize(chosen) < size && !pool.empty()) {
        Index best = -1;
        for (Index top = 0; (top = std::ranges::max_element(gains) - gains.begin()) != best; best = top)
            gains[top] = added_worth(*pool[top], already, worth);
        if (gains[best] <= 0 && !chosen.empty()) break;
        for (std::size_t i = 0; i < already.size(); ++i)
            already[i] = std::max(already[i], worth(pool[best]->distances()[i]));
        chosen.push_back(std::move(pool[best]));
        pool.erase(pool.begin() + best);
        gains.erase(gains.begin() + best);
    }
    return chosen;
}

/// For each of the summary, the worth that would be lost without it.
inline std::vector<double> losses_without(const Trackers& summary, const Worth& worth) {
    const Index inputs = summary.empty() ? 0 : std::ssize(summary[0]->inputs());
    std::vector<double> missed(summary.size());
    for (Index i = 0; i < inputs; ++i) {
        std::size_t nearest = 0;
        double second = unknown_distance;
        for (std::size_t t = 1; t < summary.size(); ++t) {
            const double distance = summary[t]->distances()[i];
            second = std::min(second, std::max(distance, summary[nearest]->distances()[i]));
            nearest = distance < summary[nearest]->distances()[i] ? t : nearest;
        }
        missed[nearest] += worth(summary[nearest]->distances()[i]) - worth(second);
    }
    return missed;
}

/// Puts a tracker in the summary, in place of whichever is then missed least, which may be itself. Returns that
/// one, or null if there was room.
inline std::shared_ptr<Tracker> offer(Trackers& summary, std::shared_ptr<Tracker> tracker, Index size,
                                      const Worth& worth) {
    summary.push_back(std::move(tracker));
    if (std::ssize(summary) <= size) return nullptr;
    const std::vector<double> missed = losses_without(summary, worth);
    const auto least = summary.begin() + (std::ranges::min_element(missed) - missed.begin());
    tracker = std::move(*least);
    summary.erase(least);
    return tracker;
}

/// Chooses greedily by the inputs covered. The credit for an input is multiplied by `fading` each time it is.
inline std::vector<LabelledGraph> shortlist(std::vector<Candidate> candidates, Index count, Index inputs,
                                            double fading) {
    std::vector<double> credit(inputs, 1);
    std::vector<LabelledGraph> chosen;
    while (std::ssize(chosen) < count && !candidates.empty()) {
        const auto best = std::ranges::max_element(candidates, {}, [&](const Candidate& candidate) {
            return std::accumulate(candidate.covered.begin(), candidate.covered.end(), 0.0,
                                   [&](double total, Node input) { return total + credit[input]; });
        });
        for (const Node input : best->covered) credit[input] *= fading;
        chosen.push_back(std::move(best->graph));
        candidates.erase(best);
    }
    return chosen;
}

}  // namespace meander::detail
