#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <meander/graph/features.hpp>
#include <meander/similarity/ranking.hpp>

namespace meander {

/// The cosine of two nodes' features; 0 for a row of zeros.
class FeatureCosine {
public:
    static constexpr bool symmetric = true;

    explicit FeatureCosine(const Features& features) : units_(unit_rows(features)), product_(units_.matrix()) {}

    [[nodiscard]] Index size() const { return units_.size(); }
    [[nodiscard]] Index width() const { return units_.width(); }
    /// The features with each row scaled to length 1.
    [[nodiscard]] const Features& units() const { return units_; }

    template <Real Scalar>
    void rows(std::span<const Node> nodes, View<Scalar> out, Workspace& workspace) const {
        const detail::Scratch<Scalar> queries(workspace, width(), out.cols());
        detail::set_zero(queries, workspace);
        for (Index j = 0; j < out.cols(); ++j) {
            for (std::size_t e = 0; e < units_.columns(nodes[j]).size(); ++e)
                queries(units_.columns(nodes[j])[e], j) = static_cast<Scalar>(units_.values(nodes[j])[e]);
        }
        product_.apply(queries, out, workspace);
    }

    /// Adds a node's unit row, times `factor`, to a dense query.
    void add_to(std::span<double> query, Node node, double factor = 1) const {
        const std::span<const Node> columns = units_.columns(node);
        const std::span<const double> values = units_.values(node);
        for (std::size_t e = 0; e < columns.size(); ++e) query[columns[e]] += factor * values[e];
    }

    /// Zeroes a query where a node has features.
    void erase_from(std::span<double> query, Node node) const {
        for (const Node column : units_.columns(node)) query[column] = 0;
    }

    /// The dot product of a node's unit row with a dense query.
    [[nodiscard]] double against(std::span<const double> query, Node node) const {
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

    [[nodiscard]] std::vector<double> of_pairs(std::span<const NodePair> pairs, Workspace& workspace) const {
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

    /// The pairs whose cosine is strictly above the k-th largest, best first. Takes quadratic time.
    [[nodiscard]] std::vector<NodePair> closest_pairs(Index k, int threads,
                                                      const ProgressCallback& progress = {}) const {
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

private:
    static Features unit_rows(const Features& features) {
        std::vector<double> factors(features.size());
        for (Index i = 0; i < features.size(); ++i) {
            const double length =
                Eigen::Map<const Eigen::VectorXd>(features.values(i).data(), std::ssize(features.values(i)))
                    .stableNorm();
            factors[i] = length > 0 ? 1 / length : 0;
        }
        return features.scaled([&](Index row, Index) { return factors[row]; });
    }

    Features units_;
    SparseOperator product_;
};

}  // namespace meander
