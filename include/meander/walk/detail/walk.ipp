#pragma once

#include <utility>

#include <meander/walk/walk.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API std::vector<double> step_weights(MarkovTime<int> span) {
    detail::require_time(span);
    std::vector<double> weights(span.time + 1, span.average ? 1.0 / span.time : 0);
    weights.front() = 0;
    if (!span.average) weights.back() = 1;
    return weights;
}

MEANDER_API std::vector<double> step_weights(MarkovTime<double> span) {
    detail::require_time(span);
    std::vector<double> weights;
    for (double log_weight = -span.time;
         std::ssize(weights) <= static_cast<Index>(span.time) + 1 || log_weight > -42;) {
        weights.push_back(std::exp(log_weight));
        log_weight += std::log(span.time / static_cast<double>(weights.size()));
    }
    if (!span.average) return weights;
    // The time spent at exactly k steps is the chance of getting beyond k.
    double beyond = 0;
    for (auto weight = weights.rbegin(); weight != weights.rend(); ++weight) {
        beyond += std::exchange(*weight, beyond / span.time);
    }
    return weights;
}

}  // namespace meander
