#pragma once

#include <algorithm>
#include <tuple>
#include <utility>

#include <meander/eval/split.hpp>
#include <meander/graph/transform.hpp>
#include <meander/learn/detail/muon.hpp>
#include <meander/learn/detail/training.hpp>
#include <meander/link/detail/gelato_trainer.hpp>
#include <meander/link/gelato_training.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

/// Nodes in breadth-first order from random starts, until the edges among them are enough.
inline std::vector<Node> connected_sample(const Graph& graph, Index edges, Random& random) {
    std::vector<Node> queue;
    std::vector<std::uint8_t> state(graph.size());
    constexpr std::uint8_t queued = 1;
    constexpr std::uint8_t taken = 2;
    std::size_t count = 0;
    for (const Node start : random.permutation(graph.size())) {
        if (state[start] == 0) queue.push_back(start);
        for (; count < queue.size() && edges > 0; ++count) {
            state[queue[count]] = taken;
            for (const Node v : graph.neighbors(queue[count])) {
                if (state[v] == taken) --edges;
                if (state[v] == 0) queue.push_back(v);
                state[v] = std::max(state[v], queued);
            }
        }
        if (edges <= 0) break;
    }
    queue.resize(count);
    return queue;
}

inline TrainingData training_data(const Graph& graph, const Features& features, const GelatoOptions& options,
                                  Workspace& workspace) {
    TrainingData data{.train = graph, .features = features, .valid = options.validation};
    if (graph.edge_count() > options.most_edges) {
        Random random(options.seed, -1);
        const std::vector<Node> nodes = connected_sample(graph, options.most_edges, random);
        data = {.train = subgraph(graph, nodes, workspace),
                .features = features.rows(nodes),
                .valid = subgraph(Graph(graph.names(), EdgeList{.pairs = options.validation}, Direction::undirected,
                                        options.threads),
                                  nodes, workspace)
                             .edges()
                             .pairs};
    }
    if (data.valid.empty()) {
        EdgeSplit split = split_edges(
            data.train, {.test = 0.05, .keep_connected = false, .seed = options.seed, .threads = options.threads});
        data.train = split.train;
        data.valid = std::move(split.test.pairs);
    }
    return data;
}

/// Eta and the self-loops are judged with a network that weighs everything alike. Returns what is worth a trial run.
inline std::vector<GelatoSettings> shortlist(const TrainingData& data, const FeatureCosine& cosine,
                                             const GelatoOptions& options, Workspace& workspace) {
    const auto given_or = []<class T>(const std::optional<T>& given, const std::vector<T>& others) {
        return given ? std::vector<T>{*given} : others;
    };
    GelatoSettings best{.eta = options.eta.value_or(0),
                        .alpha = options.alpha.value_or(0.5),
                        .beta = options.beta.value_or(0.25),
                        .self_loops = options.self_loops.value_or(false)};
    if (!options.eta || !options.self_loops) {
        double best_score = -1;
        GelatoSettings trial = best;
        for (const double eta : given_or(options.eta, std::vector{0.0, 0.25, 0.5, 1.0})) {
            report(options.progress, "choosing settings", eta);
            const AugmentedEdges edges(data.train, cosine, trial.eta = eta, workspace);
            for (const bool loops : given_or(options.self_loops, std::vector{false, true})) {
                trial.self_loops = loops;
                const double score = validate(data, edges, trial, {}, options.threads).average_precision;
                if (score > best_score) std::tie(best, best_score) = std::pair(trial, score);
            }
        }
    }
    std::vector<GelatoSettings> candidates;
    for (const auto& [alpha, beta] : {std::pair{0.5, 0.25}, {0.25, 0.5}, {0.0, 1.0}}) {
        best.alpha = options.alpha.value_or(alpha);
        best.beta = options.beta.value_or(beta);
        candidates.push_back(best);
        if (options.alpha && options.beta) break;
    }
    return candidates;
}

/// Trains a new network, and puts it in `result` whenever it beats what is there.
inline void train_network(GelatoTrainer<float>& trainer, const TrainingData& data, const AugmentedEdges& edges,
                          const GelatoSettings& settings, int epochs, const GelatoOptions& options,
                          GelatoTraining& result, Workspace& workspace) {
    constexpr Index units = 128;
    // Validation is quadratic, so it is spaced to cost no more than about half of the training.
    const int interval = static_cast<int>(std::clamp<Index>(data.train.size() / (2 * options.rows), 1, 5));
    Random random(options.seed);
    EdgeNetwork<float> network =
        settings.needs_network() ? EdgeNetwork<float>(data.features.width(), units, random) : EdgeNetwork<float>();
    Muon optimizer(network.parameters());
    const double rate = options.learning_rate * std::min(1.0, static_cast<double>(data.train.edge_count()) /
                                                                  static_cast<double>(50 * data.features.width()));
    const auto train = [&](double done) {
        if (!settings.needs_network()) return;
        for (const std::vector<Node>& hidden : trainer.deal(random)) {
            report(options.progress, "training", done);
            if (options.variant == GelatoVariant::full) {
                trainer.backpropagate(network, settings, hidden, options.rows, random.bits());
            } else if (!hidden.empty()) {
                std::vector<NodePair> pairs;
                for (const Node pair : hidden) pairs.push_back(edges.pairs()[pair]);
                backpropagate_on_pairs(network, data, pairs, random, workspace);
            }
            optimizer.step(rate * (1 - done), workspace);
            done += 1 / static_cast<double>(epochs * batches_per_epoch);
        }
    };
    const auto judge = [&] {
        const std::vector<double> logits =
            settings.needs_network() ? edge_logits(network, trainer.input(), workspace) : std::vector<double>();
        return validate(data, edges, settings, logits, options.threads).average_precision;
    };
    const auto keep = [&](int epoch, double score) {
        if (score <= result.validation) return;
        result.model.settings = settings;
        result.model.network = network;
        result.validation = score;
        result.best_epoch = epoch;
        if (options.on_best) options.on_best(result.model);
    };
    run_epochs({.count = settings.needs_network() ? epochs : 1,
                .interval = interval,
                .patience = std::min(options.patience, epochs / interval + 1) * interval},
               options.progress, train, judge, keep);
}

}  // namespace detail

MEANDER_API GelatoTraining train_gelato(const Graph& graph, const Features& features, GelatoOptions options) {
    detail::require(!features.empty(), "Gelato needs node features");
    features.require_rows(graph.size());
    detail::check_options(options);
    const ProgressScope scope(options.progress);
    GelatoSettings{.eta = options.eta.value_or(0), .alpha = options.alpha.value_or(0), .beta = options.beta.value_or(0)}
        .validate();
    if (options.variant == GelatoVariant::cos_ac) options.beta = 0;
    if (options.variant == GelatoVariant::mlp || options.variant == GelatoVariant::mlp_ac)
        std::tie(options.eta, options.alpha, options.beta) = std::tuple(0, 0, 1);
    // On a large graph, the search for similar pairs would take longer than all the rest.
    if (graph.size() > detail::most_nodes_for_all_pairs) options.eta = options.eta.value_or(0);

    Workspace workspace(options.threads);
    GelatoTraining result{.model = {.scaling = detail::FeatureScaling::by_magnitude(features),
                                    .network_alone = options.variant == GelatoVariant::mlp}};
    const detail::TrainingData data =
        detail::training_data(graph, result.model.scaling.scaled(features), options, workspace);
    std::optional<FeatureCosine> cosine(data.features);
    const std::vector<GelatoSettings> candidates = detail::shortlist(data, *cosine, options, workspace);
    const detail::AugmentedEdges edges(data.train, *cosine, candidates[0].eta, workspace, options.progress);
    cosine.reset();
    detail::GelatoTrainer<float> trainer(data, edges, workspace);
    result.model.settings = candidates[0];
    const int epochs = detail::settle(options.epochs, std::max(60, static_cast<int>(data.train.edge_count() / 1500)));
    if (candidates.size() > 1) {
        for (const GelatoSettings& settings : candidates)
            detail::train_network(trainer, data, edges, settings, std::min(epochs, 5), options, result, workspace);
    }
    detail::train_network(trainer, data, edges, GelatoSettings(result.model.settings), epochs, options, result,
                          workspace);
    const auto [eta, alpha, beta, self_loops] = result.model.settings;
    std::tie(options.eta, options.alpha, options.beta, options.self_loops) = std::tuple(eta, alpha, beta, self_loops);
    result.choices = detail::kept(std::move(options));
    result.choices.on_best = {};
    result.model.choices = choices_of(result.choices);
    return result;
}

}  // namespace meander
