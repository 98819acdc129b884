/// How well vectors predict labels, in the protocol of the embedding literature (Tang and Liu, KDD 2009): one-vs-rest
/// logistic regression on a random share of the nodes, predicting as many labels as each other node truly has.
#pragma once

#include <cstdint>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/options.hpp>
#include <meander/graph/labels.hpp>
#include <meander/linalg/view.hpp>

namespace meander {

struct F1Scores {
    double micro = 0;
    /// The mean over the classes that occur or are predicted.
    double macro = 0;
};

/// Both lists hold the classes of the same nodes.
[[nodiscard]] F1Scores f1_scores(const std::vector<std::vector<Node>>& truth,
                                 const std::vector<std::vector<Node>>& predicted, Index classes);

struct ClassificationOptions {
    double train = 0.5;
    int repeats = 5;
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    [[nodiscard]] OptionFields declared() const {
        return {{train,
                 {.name = "train",
                  .help = "The share of the labelled nodes to train on",
                  .range = Range::within_zero_and_one()}},
                {repeats, {.name = "repeats", .help = "Random splits to average over", .range = {1}}}};
    }
};

template <Real Scalar>
[[nodiscard]] F1Scores evaluate_classification(const Matrix<Scalar>& vectors, const Labels& labels,
                                               const ClassificationOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/eval/detail/classification.ipp>
#endif
