#pragma once

#include <span>

#include <meander/walk/detail/edge_step.hpp>
#include <meander/walk/walk.hpp>

namespace meander {

/// The walk on |A| that carries the product of its edges' signs, so that an enemy's enemy counts as a friend:
/// M = D^-1 A, with D the row sums of |A|. Huang, Silva and Singh, WSDM 2022.
class SignedWalk : public detail::EdgeStep {
public:
    static constexpr bool reversible = true;
    static constexpr bool is_signed = true;

    explicit SignedWalk(const Graph& graph) : EdgeStep(graph) { detail::require_undirected(graph, "the signed walk"); }

    /// Where the walker is in the long run, whatever its sign.
    [[nodiscard]] std::span<const double> stationary() const { return degree_shares(); }
};

[[nodiscard]] inline SignedWalk signed_walk(const Graph& graph) { return SignedWalk(graph); }

}  // namespace meander
