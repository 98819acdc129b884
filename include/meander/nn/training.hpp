/// The one training loop: epochs, validation, keeping the best, and early stopping.
#pragma once

#include <cmath>
#include <limits>
#include <string_view>
#include <tuple>
#include <utility>

#include <meander/core/finite.hpp>
#include <meander/core/progress.hpp>

namespace meander::detail {

struct Epochs {
    int count = 0;
    /// Between validations. The last epoch is always validated.
    int interval = 1;
    /// Training stops after this many epochs without a better validation.
    int patience = std::numeric_limits<int>::max();
    /// A validation that is better by less is kept, but does not renew the patience.
    double least_gain = 0;
};

/// Calls train(share done) for each epoch, and keep(epoch, score) whenever `validate` is at its highest so far; a tie
/// goes to the later epoch. Returns the best epoch.
inline int run_epochs(const Epochs& epochs, const ProgressCallback& progress, FunctionRef<void(double done)> train,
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
        if (score >= best) keep(best_epoch = epoch, best = score);
        if (score >= mark + epochs.least_gain) std::tie(mark, mark_epoch) = std::pair(score, epoch);
        if (epoch - mark_epoch >= epochs.patience) break;
    }
    return best_epoch;
}

}  // namespace meander::detail
