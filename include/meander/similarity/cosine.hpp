#pragma once

#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/features.hpp>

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
    void add_to(std::span<double> query, Node node, double factor = 1) const;

    /// Zeroes a query where a node has features.
    void erase_from(std::span<double> query, Node node) const {
        for (const Node column : units_.columns(node)) query[column] = 0;
    }

    /// The dot product of a node's unit row with a dense query.
    [[nodiscard]] double against(std::span<const double> query, Node node) const;

    [[nodiscard]] std::vector<double> of_pairs(std::span<const NodePair> pairs, Workspace& workspace) const;

    /// The pairs whose cosine is strictly above the k-th largest, best first. Takes quadratic time.
    [[nodiscard]] std::vector<NodePair> closest_pairs(Index k, int threads,
                                                      const ProgressCallback& progress = {}) const;

private:
    static Features unit_rows(const Features& features);

    Features units_;
    SparseOperator product_;
};

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/similarity/detail/cosine.ipp>
#endif
