/// Unbiased evaluation of link prediction: held-out edges are ranked against all unconnected pairs, since a sample
/// of them flatters a model (Huang, Kosan, Silva and Singh, 2023). The pairs stream past the sorted held-out scores,
/// so time is quadratic but memory is not.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/graph.hpp>
#include <meander/similarity/any_similarity.hpp>

namespace meander {

/// Ties count against the model, except in the AUC, where they count half.
struct LinkMetrics {
    double average_precision = 0;
    double auc = 0;
    Index negatives = 0;
    /// For each held-out edge, best first, how many negatives score at least as high.
    std::vector<Index> negatives_ahead{};

    [[nodiscard]] Index positives() const { return std::ssize(negatives_ahead); }

    /// The share of held-out edges among the best k pairs.
    [[nodiscard]] double precision_at(Index k) const;

    /// The same, with k a share of the number of held-out edges.
    [[nodiscard]] double precision_at_share(double share = 1) const {
        return precision_at(std::max<Index>(1, static_cast<Index>(share * static_cast<double>(positives()))));
    }

    /// The share of held-out edges that score above the k-th negative.
    [[nodiscard]] double hits_at(Index k) const;
};

struct LinkEvaluationOptions {
    /// Pairs that are neither positive nor negative, such as validation edges.
    std::vector<NodePair> ignored{};
    /// On a larger graph, only the pairs from this many random nodes are ranked, which estimates the metrics.
    Index most_sources = std::numeric_limits<Index>::max();
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};
};

/// Ranks `held_out` among all pairs of distinct nodes that are not edges of `train`. Make the scores from `train`
/// alone.
[[nodiscard]] LinkMetrics evaluate_links(const AnySimilarity& scores, const Graph& train,
                                         const std::vector<NodePair>& held_out,
                                         const LinkEvaluationOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/eval/detail/links.ipp>
#endif
