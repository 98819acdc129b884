/// Link prediction in two stages: cheap methods propose candidates, and a small network scores them from features of
/// the pair. The network learns by hiding a part of the edges and finding them among the candidates for the rest.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <meander/eval/split.hpp>
#include <meander/link/predictor.hpp>
#include <meander/nn/classifier.hpp>

namespace meander::detail {

/// What is known about the pairs of one graph. `compute` gets pairs sorted by source, and fills one row for each,
/// the same for (u, v) as for (v, u). Of the `proposers`, the k-th is the best guess for the k-th rare class.
template <class F>
concept PairFeatures = requires(const F& features, std::span<const NodePair> pairs, View<float> out) {
    { features.graph() } -> std::convertible_to<Graph>;
    { features.width() } -> std::convertible_to<Index>;
    { features.proposers() } -> std::convertible_to<std::span<const LinkPredictor>>;
    features.compute(pairs, out);
};

/// From each proposer. Small graphs can afford all pairs.
inline Index candidates_per_node(Index nodes) { return std::max<Index>(24, 1'000'000 / std::max<Index>(nodes, 1)); }

/// The union of the proposals, sorted. With `once`, (u, v) and (v, u) are one pair.
inline std::vector<NodePair> propose(std::span<const LinkPredictor> proposers, const RankOptions& request, bool once) {
    std::vector<NodePair> pairs;
    for (const LinkPredictor& proposer : proposers) {
        for (const ScoredPair& pair : proposer.top(request)) {
            pairs.push_back(once && pair.target < pair.source ? NodePair{pair.target, pair.source}
                                                              : NodePair{pair.source, pair.target});
        }
        std::sort(pairs.begin(), pairs.end());
        pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    }
    return pairs;
}

inline Index feature_grain(const Graph& graph) { return std::max<Index>(8192, graph.size() / 8); }

/// Calls visit(first, features, local) in parallel for consecutive runs of the pairs.
template <PairFeatures F>
void for_features(const F& features, std::span<const NodePair> pairs, Workspace& workspace,
                  const ProgressCallback& progress,
                  FunctionRef<void(Index first, View<const float> rows, Workspace& local)> visit) {
    const Index grain = feature_grain(features.graph());
    for_each_with_progress(ceil_div(std::ssize(pairs), grain), workspace, progress, "scoring candidates",
                           [&](Index piece, Workspace& local) {
                               const Scratch<float> rows(local, std::min(grain, std::ssize(pairs) - piece * grain),
                                                         features.width());
                               features.compute(pairs.subspan(piece * grain, rows.rows()), rows);
                               visit(piece * grain, rows, local);
                           });
}

struct RerankerOptions {
    /// 1 for links, or 2 for positive and negative ones.
    Index rare_classes = 1;
    /// The share of the edges that each round hides.
    double hidden = 0.1;
    /// Called with the pilot network, and with the final one.
    std::function<void(const Classifier<float>&)> on_best{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};
};

/// Adds each candidate that is an edge of `whole`, and each other with the chance that `chance_of` its features.
template <PairFeatures F>
void collect(const F& features, std::span<const NodePair> pairs, const Graph& whole, std::uint64_t seed,
             FunctionRef<std::vector<double>(View<const float>, Workspace&)> chances_of, Samples<float>& samples,
             Workspace& workspace) {
    const Index grain = feature_grain(whole);
    std::vector<Samples<float>> pieces(ceil_div(std::ssize(pairs), grain), {.width = features.width()});
    for_features(features, pairs, workspace, {}, [&](Index first, View<const float> rows, Workspace& local) {
        const std::vector<double> chances = chances_of(rows, local);
        Random random(seed, first);
        for (Index i = 0; i < rows.rows(); ++i) {
            const double weight = whole.weight(pairs[first + i].source, pairs[first + i].target);
            if (weight != 0 || random.uniform() < chances[i])
                pieces[first / grain].add(rows.row(i), weight == 0 ? 0 : weight > 0 ? 1 : 2, chances[i]);
        }
    });
    samples.width = features.width();
    for (const Samples<float>& piece : pieces) {
        for (Index i = 0; i < piece.size(); ++i) samples.add(piece.rows().row(i), piece.classes[i], piece.chances[i]);
    }
}

/// A pilot network, fitted on candidates kept at random, then picks out the misleading ones for the real one.
template <std::invocable<const Graph&> Describe>
    requires PairFeatures<std::invoke_result_t<Describe, const Graph&>>
Classifier<float> train_reranker(const Graph& graph, const Describe& describe, const RerankerOptions& options) {
    constexpr double edges_wanted = 30'000;
    constexpr Index most_rounds = 8;
    const double hidden_edges = options.hidden * static_cast<double>(graph.link_count());
    const Index rounds = std::min(most_rounds, static_cast<Index>(std::ceil(edges_wanted / hidden_edges)));
    const auto sources =
        static_cast<Index>(static_cast<double>(graph.size()) * std::min(1.0, 2 * edges_wanted / hidden_edges));
    Workspace workspace(options.threads);
    Classifier<float> pilot;
    Samples<float> samples;
    for (Index round = 0; round < rounds; ++round) {
        report(options.progress, "training", static_cast<double>(round) / static_cast<double>(rounds));
        Random random(options.seed, round);
        const auto features = describe(
            split_edges(
                graph,
                {.test = options.hidden, .keep_connected = false, .seed = random.bits(), .threads = options.threads})
                .train);
        RankOptions request{.top = candidates_per_node(graph.size()),
                            .per_node = true,
                            .nodes = random.permutation(graph.size()),
                            .threads = options.threads};
        request.nodes.resize(std::max<Index>(sources, 1));
        const std::vector<NodePair> pairs = propose(features.proposers(), request, sources == graph.size());
        require(!pairs.empty(), "the graph has no unconnected pairs to learn from");
        const double base_chance = std::min(1.0, 100'000 / static_cast<double>(pairs.size()));
        if (round == 0) {
            Samples<float> uniform;
            collect(
                features, pairs, graph, random.bits(),
                [&](View<const float> rows, Workspace&) { return std::vector(rows.rows(), base_chance); }, uniform,
                workspace);
            pilot = fit_classifier(uniform, options.rare_classes, random.bits());
            if (options.on_best) options.on_best(pilot);
        }
        const auto by_pilot = [&](View<const float> rows, Workspace& local) {
            const Scratch<float> probabilities(local, rows.rows(), options.rare_classes);
            pilot.predict(rows, probabilities, local);
            std::vector<double> chances(rows.rows());
            for (Index i = 0; i < rows.rows(); ++i) {
                chances[i] = std::min(
                    1.0, base_chance / 10 + 10 * std::accumulate(probabilities.row(i), probabilities.row(i + 1), 0.0));
            }
            return chances;
        };
        collect(features, pairs, graph, random.bits(), by_pilot, samples, workspace);
    }
    Classifier<float> network = fit_classifier(samples, options.rare_classes, options.seed);
    if (options.on_best) options.on_best(network);
    return network;
}

/// Probabilities for the candidates, and below zero the order of a cheaper similarity for all other pairs.
class CandidateScores {
public:
    static constexpr bool symmetric = true;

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

    void add_row(Node source, SparseRow& row) const {
        for (std::size_t k = 0; k < scored_.neighbors(source).size(); ++k)
            row.add(scored_.neighbors(source)[k], scored_.weights(source)[k]);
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
        std::vector<float> result(pairs.size());
        Workspace workspace(threads);
        for_features(*features_, pairs, workspace, progress,
                     [&](Index first, View<const float> rows, Workspace& local) {
                         const Scratch<float> each(local, rows.rows(), network_.output.outputs());
                         network_.predict(rows, each, local);
                         for (Index i = 0; i < rows.rows(); ++i) result[first + i] = std::max(each(i, output_), 1e-30F);
                     });
        return result;
    }

    [[nodiscard]] CandidateScores candidates(RankOptions request) const {
        const Index size = graph().size();
        const bool everywhere = request.nodes.empty();
        if (request.per_node || !everywhere || size <= most_nodes_for_all_pairs) {
            const Index share = request.per_node ? request.top
                                                 : ceil_div(request.top, everywhere ? std::max<Index>(size, 1)
                                                                                    : std::ssize(request.nodes));
            request.top = std::max(candidates_per_node(size), 4 * std::min(share, size));
            request.per_node = true;
        } else {
            request.top = 100'000 + 4 * std::min(request.top, size * size / 8);
        }
        EdgeList scored{.pairs = propose(features_->proposers(), request, everywhere)};
        const std::vector<float> found = probabilities(scored.pairs, request.threads, request.progress);
        scored.weights.assign(found.begin(), found.end());
        return {Graph(graph().names(), scored, Direction::undirected, request.threads),
                features_->proposers()[output_].scores()};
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
