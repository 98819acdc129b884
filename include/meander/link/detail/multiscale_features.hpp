/// What the multiscale predictor knows about a pair: walks of several lengths, common neighbours, degrees and an
/// embedding's score; and with features, their cosines and the same walks on a graph that the features reweigh.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include <meander/embed/factorize.hpp>
#include <meander/link/detail/likeness.hpp>
#include <meander/link/detail/local_walk.hpp>
#include <meander/link/detail/reranker.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/similarity/neighborhood.hpp>
#include <meander/walk/standard.hpp>

namespace meander::detail {

class MultiscaleFeatures {
public:
    static constexpr Index plain_width = 10;
    static constexpr Index full_width = 21;

    /// Without a `space`, there are no features.
    MultiscaleFeatures(Graph graph, std::shared_ptr<const FeatureSpace> space, std::uint64_t seed, int threads)
        : graph_(std::move(graph)), space_(std::move(space)) {
        EdgeList edges = graph_.edges();
        const double unit = edges.mean_weight();
        for (double& weight : edges.weights) weight /= unit;
        add_view(edges, threads);
        Workspace workspace(threads);
        if (space_) {
            add_view(reweighed(edges, workspace), threads);
            profiles_ = dense_profiles(space_->cosine.units(), graph_, workspace);
        }

        const FactorizeOptions low_rank{
            .dimensions = 64, .select = Select::largest_magnitude, .tolerance = 0.02, .seed = seed, .threads = threads};
        embedding_ = link_scores(factorize(autocovariance(standard_walk(views_[0].graph)), low_rank));
        const bool small = graph_.size() <= most_nodes_for_all_pairs;
        proposers_ = {small ? predictor_from(autocovariance(standard_walk(views_.back().graph)), graph_)
                            : predictor_from(embedding_, graph_),
                      predictor_from(resource_allocation(graph_), graph_)};
        if (space_) proposers_.push_back(predictor_from(CandidateScores(space_->close, space_->cosine), graph_));
    }

    [[nodiscard]] const Graph& graph() const { return graph_; }
    [[nodiscard]] Index width() const { return space_ ? full_width : plain_width; }
    [[nodiscard]] std::span<const LinkPredictor> proposers() const { return proposers_; }

    void compute(std::span<const NodePair> pairs, View<float> out) const {
        std::vector<LocalWalk> walks;
        for (const WalkView& walk : views_) walks.emplace_back(walk.graph, walk.inverse_degrees);
        SparseRow around(graph_.size());
        std::optional<Likeness> likeness;
        if (space_) likeness.emplace(space_->cosine, graph_, profiles_);
        for (Index i = 0; i < out.rows(); ++i) {
            const auto [u, v] = pairs[i];
            if (i == 0 || u != pairs[i - 1].source) {
                for (LocalWalk& walk : walks) walk.start_from(u);
                around.clear();
                for (const Node w : graph_.neighbors(u)) around.add(w, 1);
                if (likeness) likeness->start_from(u);
            }
            float* feature = out.row(i);
            const auto add = [&](double value) { *feature++ = static_cast<float>(value); };
            const auto add_both = [&](double a, double b) {
                add(std::min(a, b));
                add(std::max(a, b));
            };
            for (std::size_t k = 0; k < views_.size(); ++k) {
                for (const double flow : walks[k].flows_to(v)) add(log_of(flow + 1e-4));
                add_both(views_[k].log_degrees[u], views_[k].log_degrees[v]);
            }
            double common = 0;
            double adamic_adar = 0;
            for (const Node w : graph_.neighbors(v)) {
                if (!around.contains(w)) continue;
                ++common;
                adamic_adar += 1 / (1 + views_[0].log_degrees[w]);
            }
            add(log_of(1 + common));
            add(log_of(0.1 + adamic_adar));
            add_both(common / (degree(u) + 1), common / (degree(v) + 1));
            const double product = embedding_(u, v) * 100 * static_cast<double>(graph_.adjacency().nonZeros());
            add(std::copysign(log_of(1 + std::abs(product)), product));
            if (!likeness) continue;
            const auto [direct, to_source_side, to_target_side] = likeness->with(v);
            add(direct);
            add(direct / (0.01 + std::sqrt(typical(u) * typical(v))));
            add_both(to_source_side, to_target_side);
            add_both(typical(u), typical(v));
        }
    }

private:
    struct WalkView {
        Graph graph;
        std::vector<double> inverse_degrees{};
        std::vector<float> log_degrees{};
    };

    static float log_of(double value) { return std::log(static_cast<float>(value)); }
    [[nodiscard]] double degree(Node node) const { return static_cast<double>(graph_.neighbors(node).size()); }
    [[nodiscard]] double typical(Node node) const { return typical_cosines_[node]; }

    void add_view(const EdgeList& edges, int threads) {
        WalkView& added =
            views_.emplace_back(WalkView{.graph = Graph(graph_.names(), edges, Direction::undirected, threads)});
        for (Index u = 0; u < graph_.size(); ++u) {
            const double total = added.graph.degree(u);
            added.inverse_degrees.push_back(total > 0 ? 1 / total : 0);
            added.log_degrees.push_back(log_of(1 + total));
        }
    }

    /// Edges count by their cosine, each node is lightly joined to its closest others, and every node has a self-loop.
    EdgeList reweighed(EdgeList edges, Workspace& workspace) {
        constexpr std::size_t joined_per_node = 3;
        const std::vector<double> cosines = space_->cosine.of_pairs(edges.pairs, workspace);
        double mean = 1e-9;
        for (const double cosine : cosines) mean += std::abs(cosine) / static_cast<double>(cosines.size());
        for (Index e = 0; e < edges.size(); ++e) edges.weights[e] *= 0.25 + 0.75 * std::max(cosines[e], 0.0) / mean;
        for (Node u = 0; u < graph_.size(); ++u) {
            std::vector<std::pair<double, Node>> closest;
            for (std::size_t k = 0; k < space_->close.neighbors(u).size(); ++k)
                closest.emplace_back(space_->close.weights(u)[k], space_->close.neighbors(u)[k]);
            std::sort(closest.begin(), closest.end(), std::greater());
            closest.resize(std::min(closest.size(), joined_per_node));
            double& typical = typical_cosines_.emplace_back();
            for (const auto& [cosine, v] : closest) {
                edges.add({std::min(u, v), std::max(u, v)}, 0.25 * cosine * cosine / mean);
                typical += cosine / static_cast<double>(closest.size());
            }
            edges.add({u, u}, 0.5);
        }
        return edges;
    }

    Graph graph_;
    std::shared_ptr<const FeatureSpace> space_;
    std::vector<WalkView> views_;
    /// Of each node with its closest others.
    std::vector<double> typical_cosines_;
    Matrix<float> profiles_;
    DotProducts embedding_{{}};
    std::vector<LinkPredictor> proposers_;
};

}  // namespace meander::detail
