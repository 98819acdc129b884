#pragma once

#include <tuple>
#include <utility>

#include <meander/core/detail/finite.hpp>
#include <meander/core/error.hpp>
#include <meander/learn/detail/training.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

MEANDER_API int run_epochs(const Epochs& epochs, const ProgressCallback& progress, FunctionRef<void(double done)> train,
                           FunctionRef<double()> validate, FunctionRef<void(int epoch, double score)> keep) {
    double best = std::numeric_limits<double>::lowest();
    int best_epoch = 0;
    double mark = best;
    int mark_epoch = 0;
    for (int epoch = 1; epoch <= epochs.count; ++epoch) {
        const double done = static_cast<double>(epoch - 1) / epochs.count;
        report(progress, "training", done);
        train(done);
        if (epoch % epochs.interval != 0 && epoch < epochs.count) continue;
        const double score = validate();
        if (is_nan(score)) throw NotConverged("training diverged; lower the learning rate");
        if (score >= best) {
            best = score;
            best_epoch = epoch;
            keep(epoch, score);
        }
        if (score >= mark + epochs.least_gain) std::tie(mark, mark_epoch) = std::pair(score, epoch);
        if (epoch - mark_epoch >= epochs.patience) break;
    }
    return best_epoch;
}

}  // namespace meander::detail
