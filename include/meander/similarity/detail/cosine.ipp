#pragma once

#include <array>

#include <meander/similarity/cosine.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/similarity/ranking.hpp>

namespace meander {

MEANDER_API void FeatureCosine::add_to(std::span<double> query, Node node, double factor) const {
    const std::span<const Node> columns = units_.columns(node);
    const std::span<const double> values = units_.values(node);
    for (std::size_t e = 0; e < columns.size(); ++e) query[columns[e]] += factor * values[e];
}

MEANDER_API double FeatureCosine::against(std::span<const double> query, Node node) const {
    const std::span<const Node> columns = units_.columns(node);
    const std::span<const double> values = units_.values(node);
    std::array<double, 4> sums{};
    std::size_t e = 0;
    for (; e + sums.size() <= columns.size(); e += sums.size()) {
        for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += query[columns[e + k]] * values[e + k];
    }
    for (; e < columns.size(); ++e) sums[0] += query[columns[e]] * values[e];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

MEANDER_API std::vector<double> FeatureCosine::of_pairs(std::span<const NodePair> pairs, Workspace& workspace) const {
    std::vector<double> cosines(pairs.size());
    workspace.for_ranges(std::ssize(pairs), 4096, [&](Index begin, Index end) {
        std::vector<double> query(width());
        for (Index k = begin; k < end; ++k) {
            if (k == begin || pairs[k].source != pairs[k - 1].source) add_to(query, pairs[k].source);
            cosines[k] = against(query, pairs[k].target);
            if (k + 1 == end || pairs[k].source != pairs[k + 1].source) erase_from(query, pairs[k].source);
        }
    });
    return cosines;
}

MEANDER_API std::vector<NodePair> FeatureCosine::closest_pairs(Index k, int threads,
                                                               const ProgressCallback& progress) const {
    std::vector<NodePair> pairs;
    if (k == 0) return pairs;
    const std::vector<ScoredPair> best = top_links(*this, Graph(NodeNames::numbered(size()), EdgeList{}),
                                                   {.top = k, .threads = threads, .progress = progress});
    for (const ScoredPair& pair : best) {
        // Equal cosines can differ in their last bits.
        if (pair.score > best.back().score + 1e-6F) pairs.push_back({pair.source, pair.target});
    }
    return pairs;
}

MEANDER_API Features FeatureCosine::unit_rows(const Features& features) {
    std::vector<double> factors(features.size());
    for (Index i = 0; i < features.size(); ++i) {
        const double length =
            Eigen::Map<const Eigen::VectorXd>(features.values(i).data(), std::ssize(features.values(i))).stableNorm();
        factors[i] = length > 0 ? 1 / length : 0;
    }
    return features.scaled([&](Index row, Index) { return factors[row]; });
}

}  // namespace meander
