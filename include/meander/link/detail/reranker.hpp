/// Link prediction in two stages: cheap methods propose candidates, and a small network scores them from features of
/// the pair.
#pragma once

#include <algorithm>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/distinct.hpp>
#include <meander/link/detail/hidden_edges.hpp>
#include <meander/link/predictor.hpp>

namespace meander::detail {

/// What is known about the pairs of one graph.
/// - `propose` gives candidates for each of the request's nodes: as many as seem worth scoring, and `top` at least.
/// - `compute` fills a row for each pair. Pairs with one `anchor` are adjacent, so that they can share work.
/// - `rough_order` is a cheap guess for a rare class.
template <class F>
concept PairFeatures = requires(const F& features, std::span<const NodePair> pairs, View<float> out) {
    { features.graph() } -> std::convertible_to<Graph>;
    { features.width() } -> std::convertible_to<Index>;
    { features.propose(RankOptions()) } -> std::same_as<std::vector<EdgeList>>;
    { features.anchor(pairs[0]) } -> std::same_as<Node>;
    { features.rough_order(0) } -> std::same_as<AnySimilarity>;
    features.compute(pairs, out);
};

/// How many candidates each generator proposes for one node. Small graphs can afford all pairs.
inline Index candidates_per_node(Index nodes) { return std::max<Index>(8, 1'000'000 / std::max<Index>(nodes, 1)); }

/// The best dot products of each of the request's nodes with the `longest` vectors.
inline EdgeList propose_by(const DotProducts& products, Index longest, const Graph& graph, RankOptions request) {
    request.per_node = true;
    EdgeList found;
    for (const ScoredPair& pair : Ranker(NormScanner(products, longest), graph, request).rank())
        found.pairs.push_back({pair.source, pair.target});
    return found;
}

/// The proposals that could be new links, as a graph. If they are for all nodes, each also counts for its target.
template <PairFeatures F>
Graph candidates_of(const F& features, const RankOptions& request, Workspace& workspace) {
    const Graph& graph = features.graph();
    const NodeNames& names = graph.names();
    const bool everywhere = std::ssize(request.nodes.listed()) == graph.size();
    std::vector<EdgeList> lists = features.propose(request);
    workspace.for_each(std::ssize(lists), [&](Index k, Workspace&) {
        std::vector<NodePair>& pairs = lists[k].pairs;
        for (Index e = everywhere && graph.directed() ? std::ssize(pairs) : 0; e-- > 0;)
            pairs.push_back({pairs[e].target, pairs[e].source});
        std::erase_if(pairs, [&](NodePair pair) { return !could_be_new(graph, pair.source, pair.target); });
    });
    return {names, lists, everywhere ? graph.direction() : Direction::directed, workspace};
}

/// The positions of the pairs, ordered by their anchors.
template <PairFeatures F>
std::vector<Index> by_anchor(const F& features, std::span<const NodePair> pairs) {
    std::vector<Index> starts(features.graph().size() + 1);
    for (const NodePair pair : pairs) ++starts[features.anchor(pair) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Index> order(pairs.size());
    for (Index k = 0; k < std::ssize(pairs); ++k) order[starts[features.anchor(pairs[k])]++] = k;
    return order;
}

/// A piece needs arrays over all the nodes, so it grows with them.
inline Index feature_grain(const Graph& graph) { return std::max<Index>(8192, graph.size() / 4); }

template <PairFeatures F>
DescribedPairs described(const std::shared_ptr<const F>& features, std::span<const NodePair> given,
                         std::span<const Index> order) {
    std::vector<NodePair> pairs;
    pairs.reserve(order.size());
    for (const Index k : order) pairs.push_back(given[k]);
    const Index grain = feature_grain(features->graph());
    const auto describe = [=, all = std::make_shared<const std::vector<NodePair>>(std::move(pairs))](
                              Index piece, Workspace& local, DescribedPairs::Visit visit) {
        const Scratch<float> rows(local, std::min(grain, std::ssize(*all) - piece * grain), features->width());
        const std::span<const NodePair> own = std::span(*all).subspan(piece * grain, rows.rows());
        features->compute(own, rows);
        visit(own, rows);
    };
    return {features->width(), std::ssize(order), ceil_div(std::ssize(order), grain), describe};
}

template <PairFeatures F>
Fold fold_of(const std::shared_ptr<const F>& features, const Graph& whole, const std::vector<Node>& sources,
             Random& random, int threads) {
    Workspace workspace(threads);
    const RankOptions request{.top = 1, .nodes = sources, .threads = threads};
    const Graph candidates = candidates_of(*features, request, workspace);
    std::vector<NodePair> others;
    const auto add = [&](Node u, Node v) {
        if (could_be_new(features->graph(), u, v) && candidates.weight(u, v) == 0) others.push_back({u, v});
    };
    for (const Node u : sources) {
        // A few are enough, and more would draw the network away from the top of the ranking.
        if (random.below(8) > 0) continue;
        for (const Node v : whole.neighbors(u)) {
            if (candidates.directed() || u < v) add(u, v);
        }
        if (const Node v = random.below(static_cast<Node>(whole.size())); whole.weight(u, v) == 0) add(u, v);
    }
    const std::vector<NodePair> pairs = candidates.edges().pairs;
    return {.candidates = described(features, pairs, by_anchor(*features, pairs)),
            .others = described(features, others, by_anchor(*features, others)),
            .other_chance = (candidates.directed() ? 1 : 2) / static_cast<double>(whole.size())};
}

/// `describe` makes the features of a graph.
template <std::invocable<const Graph&> Describe>
    requires PairFeatures<std::invoke_result_t<Describe, const Graph&>>
Classifier<float> train_reranker(const Graph& graph, const Describe& describe, const RerankerOptions& options) {
    using F = std::invoke_result_t<Describe, const Graph&>;
    const auto make_fold = [&](const Graph& visible, const std::vector<Node>& sources, Random& random) {
        return fold_of(std::make_shared<const F>(describe(visible)), graph, sources, random, options.threads);
    };
    return learn_from_hidden_edges(graph, make_fold, options);
}

/// Probabilities for the candidates, and below zero the order of a cheaper similarity for all other pairs.
class CandidateScores {
public:
    static constexpr bool symmetric = false;

    CandidateScores(Graph scored, AnySimilarity others) : scored_(std::move(scored)), others_(std::move(others)) {}

    [[nodiscard]] Index size() const { return scored_.size(); }

    void rows(std::span<const Node> nodes, View<float> out, Workspace& workspace) const {
        others_.rows(nodes, out, workspace);
        // Walk similarities are of the order of 1 / n^2.
        const auto unit = static_cast<float>(size()) * static_cast<float>(size());
        for_rows(out.rows(), out.cols(), workspace, [&](Index v) {
            for (Index j = 0; j < out.cols(); ++j)
                out(v, j) = out(v, j) > 0 ? -1 / (1 + unit * out(v, j)) : unit * out(v, j) - 1;
        });
        for (Index j = 0; j < out.cols(); ++j) {
            for (std::size_t k = 0; k < scored_.neighbors(nodes[j]).size(); ++k) {
                out(scored_.neighbors(nodes[j])[k], j) = static_cast<float>(scored_.weights(nodes[j])[k]);
            }
        }
    }

    RowTail add_row(Node source, SparseRow& row) const {
        for (std::size_t k = 0; k < scored_.neighbors(source).size(); ++k)
            row.add(scored_.neighbors(source)[k], scored_.weights(source)[k]);
        return {};
    }

private:
    Graph scored_;
    AnySimilarity others_;
};

/// Scores by the network's probability of rare class `output` + 1.
template <PairFeatures F>
class RerankingScorer final : public LinkScorer {
public:
    RerankingScorer(std::shared_ptr<const F> features, Classifier<float> network, Index output, int threads)
        : features_(std::move(features)), network_(std::move(network)), output_(output), threads_(threads) {}

    [[nodiscard]] const Graph& graph() const override { return features_->graph(); }
    [[nodiscard]] std::vector<ScoredPair> top(const RankOptions& options) const override {
        return top_links(candidates(options), graph(), options);
    }
    [[nodiscard]] std::vector<float> score(std::span<const NodePair> pairs, int threads) const override {
        return probabilities(pairs, threads, {});
    }
    [[nodiscard]] AnySimilarity scores() const override {
        return candidates({.top = 1, .per_node = true, .threads = threads_});
    }

private:
    [[nodiscard]] std::vector<float> probabilities(std::span<const NodePair> pairs, int threads,
                                                   const ProgressCallback& progress) const {
        const std::vector<Index> order = by_anchor(*features_, pairs);
        const DescribedPairs found = described(features_, pairs, order);
        std::vector<float> result(pairs.size());
        Workspace workspace(threads);
        for_each_with_progress(found.pieces, workspace, progress, "scoring candidates",
                               [&](Index piece, Workspace& local) {
                                   found.describe(piece, local, [&](std::span<const NodePair>, View<const float> rows) {
                                       const Scratch<float> each(local, rows.rows(), network_.output.outputs());
                                       network_.predict(rows, each, local);
                                       const Index first = piece * feature_grain(graph());
                                       for (Index i = 0; i < rows.rows(); ++i)
                                           result[order[first + i]] = std::max(each(i, output_), 1e-30F);
                                   });
                               });
        return result;
    }

    [[nodiscard]] CandidateScores candidates(RankOptions request) const {
        request.nodes = distinct(request.nodes.among(graph().size()));
        const Index share =
            request.per_node ? request.top : 1 + request.top / std::max<Index>(std::ssize(request.nodes.listed()), 1);
        request.top = std::min(share, graph().size());
        Workspace workspace(request.threads);
        const Graph proposed = candidates_of(*features_, request, workspace);
        EdgeList scored = proposed.edges();
        const std::vector<float> found = probabilities(scored.pairs, request.threads, request.progress);
        scored.weights.assign(found.begin(), found.end());
        return {Graph(graph().names(), scored, proposed.direction(), request.threads), features_->rough_order(output_)};
    }

    std::shared_ptr<const F> features_;
    Classifier<float> network_;
    Index output_;
    int threads_;
};

template <PairFeatures F>
LinkPredictor reranking_predictor(const std::shared_ptr<const F>& features, const Classifier<float>& network,
                                  Index output, int threads) {
    return LinkPredictor(std::make_shared<const RerankingScorer<F>>(features, network, output, threads));
}

}  // namespace meander::detail
