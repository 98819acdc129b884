/// The PageRank walk (Page, Brin, Motwani and Winograd, 1999), which has one stationary distribution on any directed
/// graph: it follows an arc with a fixed probability, and otherwise jumps to any node. From a sink it always jumps.
#pragma once

#include <concepts>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/walk/detail/edge_step.hpp>
#include <meander/walk/sampler.hpp>

namespace meander {

struct PageRankOptions {
    /// The probability of following an arc. Close to 1, the stationary distribution takes long to find.
    double damping = 0.85;
    int threads = 0;
};

class PageRankWalk {
public:
    static constexpr bool reversible = false;

    PageRankWalk(const Graph& graph, const PageRankOptions& options);

    [[nodiscard]] Index size() const { return step_.size(); }
    [[nodiscard]] const Graph& graph() const { return step_.graph(); }
    [[nodiscard]] std::span<const double> stationary() const { return vectors_->pi; }

    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        step_.apply(in, out, workspace);
        add_jumps(vectors_->jump, vectors_->ones, in, out, workspace);
    }

    template <Real Scalar>
    void apply_transpose(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        step_.apply_transpose(in, out, workspace);
        add_jumps(vectors_->ones, vectors_->jump, in, out, workspace);
    }

    /// A sampler that jumps as this walk does, and otherwise lets `follow` choose the arc.
    template <std::invocable<Node, Node, Random&> Sampler>
    [[nodiscard]] auto with_jumps(Sampler follow) const {
        return [follow = std::move(follow), arcs = graph(), damping = damping_](Node previous, Node current,
                                                                                Random& random) {
            const bool follows = !arcs.neighbors(current).empty() && random.uniform() < damping;
            return follows ? follow(previous, current, random) : random.below(static_cast<Node>(arcs.size()));
        };
    }

    [[nodiscard]] auto sampler() const { return with_jumps(EdgeSampler(graph())); }

private:
    struct Vectors {
        /// The probability of jumping from each node to any one node.
        std::vector<double> jump;
        std::vector<double> ones;
        std::vector<double> pi;
    };

    /// out = damping out + left right^T in
    template <Real Scalar>
    void add_jumps(std::span<const double> left, std::span<const double> right, ConstView<Scalar> in, View<Scalar> out,
                   Workspace& workspace) const {
        const std::vector<double> sums = detail::weighted_column_sums(right, in, workspace);
        detail::for_rows(size(), in.cols(), workspace, [&](Index i) {
            for (Index j = 0; j < in.cols(); ++j)
                out(i, j) = static_cast<Scalar>(damping_ * out(i, j) + left[i] * sums[j]);
        });
    }

    detail::EdgeStep step_;
    double damping_;
    std::shared_ptr<const Vectors> vectors_;
};

template <>
inline constexpr bool detail::known_stochastic<PageRankWalk> = true;

[[nodiscard]] inline PageRankWalk pagerank_walk(const Graph& graph, const PageRankOptions& options = {}) {
    return {graph, options};
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/walk/detail/pagerank.ipp>
#endif
