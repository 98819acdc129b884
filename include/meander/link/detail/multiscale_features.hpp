/// What the multiscale predictor knows about a pair: walks of several lengths, common neighbours, degrees and an
/// embedding's score; and with features, their cosines and the same walks on a graph that the features reweigh.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include <meander/embed/factorize.hpp>
#include <meander/link/detail/arc_features.hpp>
#include <meander/link/detail/likeness.hpp>
#include <meander/link/detail/local_walk.hpp>
#include <meander/link/detail/push.hpp>
#include <meander/link/detail/reranker.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/walk/standard.hpp>

namespace meander::detail {

class MultiscaleFeatures {
public:
    [[nodiscard]] static constexpr Index width_for(bool features, bool directed) {
        return (features ? 21 : 10) + (directed ? ArcFeatures::width : 0);
    }

    /// Without a `space`, there are no features.
    MultiscaleFeatures(Graph graph, std::shared_ptr<const FeatureSpace> space, std::uint64_t seed, int threads)
        : given_(std::move(graph)), graph_(without_directions(given_, threads)), space_(std::move(space)) {
        if (given_.directed()) arcs_.emplace(given_, threads);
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
            .dimensions = 64, .select = Select::largest_magnitude, .tolerance = 0.1, .seed = seed, .threads = threads};
        embedding_ = link_scores(factorize(autocovariance(standard_walk(views_[0].push.graph())), low_rank));
    }

    [[nodiscard]] const Graph& graph() const { return given_; }
    [[nodiscard]] Index width() const { return width_for(space_ != nullptr, given_.directed()); }
    [[nodiscard]] AnySimilarity rough_order(Index /*rare_class*/) const {
        return autocovariance(standard_walk(views_.back().push.graph()));
    }

    /// The end with more edges, since the work at the other end is done for each pair.
    [[nodiscard]] Node anchor(NodePair pair) const {
        const auto [u, v] = pair;
        return std::pair(degree(u), v) > std::pair(degree(v), u) ? u : v;
    }

    /// By walks of two and three steps, by the embedding, by the features, and the arcs back. The work for a node is
    /// bounded, and grows only where the graph is small enough to afford it.
    [[nodiscard]] std::vector<EdgeList> propose(const RankOptions& request) const {
        const Index size = std::max<Index>(graph_.size(), 1);
        const Index quota = std::max(candidates_per_node(size), 2 * request.top);
        const Index grain = std::max<Index>(256, size / 128);
        std::vector<EdgeList> lists(ceil_div(std::ssize(request.nodes.listed()), grain));
        Workspace workspace(request.threads);
        for_each_with_progress(
            std::ssize(lists), workspace, request.progress, "proposing", [&](Index piece, Workspace&) {
                SparseRow row(size);
                std::vector<NodePair> found;
                for (Index k = piece * grain; k < std::min((piece + 1) * grain, std::ssize(request.nodes.listed()));
                     ++k) {
                    checkpoint(k);
                    const Node u = request.nodes.listed()[k];
                    const Index edges = std::ssize(graph_.neighbors(u));
                    const Index budget = std::max<Index>(1000, 100'000'000 / size) + 32 * (edges + quota);
                    if (!graph_.names().two_sided())
                        views_[0].push.propose(u, 2, budget, quota + edges / 2, row, found);
                    views_.back().push.propose(u, 3, budget, quota + edges / 2, row, found);
                    for (const Graph* near :
                         {space_ ? &space_->close : nullptr, arcs_ ? &arcs_->backwards() : nullptr}) {
                        for (const Node v : near != nullptr ? near->neighbors(u) : std::span<const Node>())
                            found.push_back({u, v});
                    }
                }
                lists[piece].pairs = std::move(found);
            });
        RankOptions distant = request;
        distant.top = std::max(request.top, 1'000'000'000 / size / size);
        lists.push_back(propose_by(embedding_, std::max<Index>(1024, 4 * distant.top), given_, distant));
        return lists;
    }

    void compute(std::span<const NodePair> pairs, View<float> out) const {
        std::vector<LocalWalk> walks;
        for (const WalkView& walk : views_) walks.emplace_back(walk.table);
        SparseRow around(graph_.size());
        std::optional<Likeness> likeness;
        if (space_) likeness.emplace(space_->cosine, graph_, profiles_);
        for (Index i = 0; i < out.rows(); ++i) {
            checkpoint(i);
            const Node u = anchor(pairs[i]);
            const Node v = other_end(pairs[i]);
            fetch(pairs.subspan(i));
            if (arcs_) arcs_->compute(pairs[i], out.row(i) + width() - ArcFeatures::width);
            if (i == 0 || u != anchor(pairs[i - 1])) {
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
                add_both(views_[k].table.row(u).log_degree, views_[k].table.row(v).log_degree);
            }
            double common = 0;
            double adamic_adar = 0;
            for (const auto [w, weight] : views_[0].table.edges(v)) {
                if (!around.contains(w)) continue;
                ++common;
                adamic_adar += 1 / (1 + views_[0].table.row(w).log_degree);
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
        Push push;
        WalkTable table;
    };

    static float log_of(double value) { return std::log(static_cast<float>(value)); }
    [[nodiscard]] double degree(Node node) const { return views_[0].table.row(node).count; }
    [[nodiscard]] double typical(Node node) const { return typical_cosines_[node]; }

    [[nodiscard]] Node other_end(NodePair pair) const {
        return anchor(pair) == pair.source ? pair.target : pair.source;
    }

    /// Starts loading what the next pairs need.
    void fetch(std::span<const NodePair> next) const {
        if (next.size() < 3) return;
        const Node later = other_end(next[2]);
        for (Index k = 0; k < embedding_.dimensions(); k += 16) prefetch(embedding_.sources().row(later) + k);
        for (const WalkView& walk : views_) {
            prefetch(walk.table.edges(later).data());
            walk.table.fetch_around(other_end(next[1]));
        }
    }

    void add_view(const EdgeList& edges, int threads) {
        const Graph view(graph_.names(), edges, Direction::undirected, threads);
        views_.push_back({Push(view), WalkTable(view)});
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

    Graph given_;
    /// The same without directions.
    Graph graph_;
    std::optional<ArcFeatures> arcs_;
    std::shared_ptr<const FeatureSpace> space_;
    std::vector<WalkView> views_;
    /// Of each node with its closest others.
    std::vector<double> typical_cosines_;
    Matrix<float> profiles_;
    DotProducts embedding_{{}};
};

}  // namespace meander::detail
