/// Trains the graph classifier of GCFExplainer's paper.
#pragma once

#include <cmath>
#include <cstdint>

#include <meander/core/config.hpp>
#include <meander/substructure/gcn.hpp>

namespace meander {

struct GcnOptions {
    int layers = 3;
    Index width = 32;
    /// The model of the epoch that is best on the validation graphs is kept.
    int epochs = 100;
    /// Adam's first step size, which falls linearly to zero.
    double learning_rate = 0.01;
    /// The share of the graphs held out to choose the epoch, and as many again to test it.
    double held_out = 0.1;
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};
};

struct GcnTraining {
    GcnModel<float> model{};
    /// NaN if there are too few graphs to hold any out.
    double validation_accuracy = NAN;
    double test_accuracy = NAN;
};

[[nodiscard]] GcnTraining train_gcn(const GraphSet& set, const GcnOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/substructure/detail/gcn_training.ipp>
#endif
