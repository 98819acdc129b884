/// The one training loop: epochs, validation, keeping the best, and early stopping.
#pragma once

#include <limits>

#include <meander/core/config.hpp>
#include <meander/core/function_ref.hpp>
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
int run_epochs(const Epochs& epochs, const ProgressCallback& progress, FunctionRef<void(double done)> train,
               FunctionRef<double()> validate, FunctionRef<void(int epoch, double score)> keep);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/learn/detail/training.ipp>
#endif
