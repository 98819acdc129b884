/// Labels all nodes from a few, by a diffusion network.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <meander/classify/detail/diffusion_pass.hpp>
#include <meander/classify/detail/label_spreading.hpp>
#include <meander/embed/multiscale.hpp>
#include <meander/eval/holdout.hpp>
#include <meander/graph/components.hpp>
#include <meander/graph/labels.hpp>
#include <meander/graph/transform.hpp>
#include <meander/walk/standard.hpp>

namespace meander {

struct ClassifyOptions {
    Diffusion diffusion = Diffusion::linear;
    /// The longest walk. Time is proportional to it, and to the channels.
    int hops = 20;
    Index channels = 32;
    /// Labelled nodes that only say when to stop. Without them a fifth of the labels do.
    std::vector<Node> validation{};
    int epochs = 1000;
    /// Training stops after this many epochs without a lower validation loss.
    int patience = 50;
    double learning_rate = 0.01;
    double dropout = 0.6;
    double weight_decay = 2e-3;
    /// Spread the features once, rather than their projection in every epoch. Dropout is then approximated, and each
    /// labelled node takes 8 bytes for each feature and hop. Unless given, beyond 50,000 nodes where that is little.
    /// A GCN cannot do this.
    std::optional<bool> precompute{};
    /// After stopping on a fifth of the labels, train again with all of them. Unless given, if they are at most 2,500.
    std::optional<bool> refit{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static void each_choice(auto& self, const auto& visit) {
        visit("precompute", self.precompute);
        visit("refit", self.refit);
    }
};

struct Classification {
    /// Each node's likeliest class, as a position in model.classes. That of a labelled node is predicted too.
    std::vector<Node> labels{};
    /// nodes x classes
    Matrix<float> probabilities{};
    /// From hop 0. For the MLP, its mean slope along each; none for the GCN.
    std::vector<double> hop_weights{};
    /// NaN if there were too few labels to hold any out.
    double validation_accuracy = NAN;
    int epochs = 0;
    DiffusionModel model{};
    ClassifyOptions choices{};
};

namespace detail {

template <Real Scalar>
DiffusionNetwork<Scalar> untrained_network(Index features, Index classes, const ClassifyOptions& options) {
    constexpr Index mixer_units = 32;
    constexpr double restart = 0.1;
    Random random(options.seed);
    DiffusionNetwork<Scalar> network{.diffusion = options.diffusion,
                                     .projection = {features, options.channels},
                                     .hops = {1, options.hops + 1},
                                     .bias = {1, options.channels},
                                     .output = {options.channels, classes, random}};
    network.projection.randomize(std::sqrt(6.0 / static_cast<double>(features + options.channels)), random);
    network.output.bias.value.setZero();
    const std::vector<double> heat = step_weights(MarkovTime<double>{.time = 5});
    for (int k = 0; k <= options.hops; ++k) {
        const double pagerank = restart * std::pow(1 - restart, k);
        network.hops.value(0, k) = static_cast<Scalar>(options.diffusion != Diffusion::heat ? pagerank
                                                       : k < std::ssize(heat)               ? heat[k]
                                                                                            : 0);
    }
    if (options.diffusion == Diffusion::mlp) {
        network.mixer_hidden = {options.hops + 1, mixer_units, random};
        network.mixer_output = {mixer_units, 1, random};
        network.mixer_output.weight.value *= Scalar(0.1);
    }
    return network;
}

/// From the known classes, with -1 for the rest, to probabilities for all nodes that count as much as the network's.
using SecondOpinion = std::function<Matrix<float>(std::span<const Node> classes)>;

/// Turns the logits of some nodes into probabilities, averaged with `second` unless it is empty, and picks the classes.
inline std::vector<Node> decide(Matrix<float>& logits, std::span<const Node> nodes, const Matrix<float>& second) {
    require_finite(view(logits), "the model's output");
    std::vector<Node> labels;
    for (Index k = 0; k < logits.rows(); ++k) {
        softmax(std::span(view(logits).row(k), logits.cols()));
        if (second.size() > 0) logits.row(k) = (logits.row(k) + second.row(nodes[k])) / 2;
        labels.push_back(likeliest(view(logits), k));
    }
    return labels;
}

inline void predict_all(DiffusionPass<float> pass, Index nodes, Classification& result,
                        const Matrix<float>& second = {}) {
    result.probabilities = pass.logits(result.model.network, all_nodes(nodes));
    result.labels = decide(result.probabilities, all_nodes(nodes), second);
    Random random(0);
    result.hop_weights = pass.hop_weights(result.model.network, loss_sample(all_nodes(nodes), random));
}

inline NodeSplit training_split(std::span<const Node> classes, const ClassifyOptions& options) {
    constexpr std::size_t fewest_to_judge = 10;
    std::vector<Node> rest(classes.begin(), classes.end());
    for (const Node node : options.validation) {
        require(node >= 0 && node < std::ssize(classes) && classes[node] >= 0, "the validation node ", node,
                " has no label");
        rest[node] = -1;
    }
    NodeSplit split = split_nodes(rest, options.validation.empty() ? 0.2 : 0, options.seed);
    if (split.held_out.size() < fewest_to_judge)
        split = {.train = split_nodes(rest, 0).train, .held_out = options.validation};
    require(!split.train.empty(), "there are no labels to train on");
    return split;
}

inline bool precomputes(const Features& features, Index labelled, const ClassifyOptions& options) {
    // Within these bounds, the stored hops are no larger than those that the final prediction holds.
    const bool pays =
        features.size() > 50'000 && features.width() <= 1024 && labelled * features.width() <= 8 * features.size();
    if (options.diffusion == Diffusion::gcn || !options.precompute.value_or(pays)) return false;
    require_memory(12.0 * static_cast<double>(labelled * features.width()) * (options.hops + 1),
                   "precomputing the hops", "turn that off");
    return true;
}

inline Classification classify(const Step<float>& step, const Features& features, const Labels& labels,
                               const ClassifyOptions& options, const SecondOpinion& second = {}) {
    constexpr int epochs_without_validation = 200;
    constexpr std::size_t most_to_repeat = 2000;
    for (const std::vector<Node>& own : labels.of_node) {
        if (own.size() < 2) continue;
        throw InvalidInput(concat(
            "a node has several labels, '", labels.classes[own[0]], "' and '", labels.classes[own[1]],
            "', but classification gives each one; if they are in different columns, name one with `label_column`"));
    }
    require(options.hops >= 1 && options.hops <= 1000 && options.channels >= 1 && options.dropout >= 0 &&
                options.dropout < 1,
            "hops must be from 1 to 1000, channels positive, and dropout from 0 to below 1");
    require_memory(4.0 * static_cast<double>(features.size()) *
                       (16.0 * options.hops + 5.0 * static_cast<double>(options.channels) +
                        static_cast<double>(labels.classes.size())),
                   "classification", "use fewer hops or channels");
    Schedule schedule{options.epochs, options.patience, options.learning_rate, options.weight_decay};
    require_schedule(schedule);
    const std::vector<Node> classes = labels.groups();
    NodeSplit split = training_split(classes, options);
    Workspace workspace(options.threads);
    Classification result{.model = {.classes = labels.classes, .scaling = FeatureScaling::of(features)}};
    require(features.matrix()->nonZeros() > 0 && std::ranges::max(result.model.scaling.factors) > 0,
            "all features are constant, so they say nothing; leave them out");
    FeatureInput<float> input(features, result.model.scaling, workspace);
    const std::vector<Node> labelled = labels.labelled_nodes();
    std::optional<StoredHops<float>> stored;
    result.choices = kept(options);
    result.choices.precompute = precomputes(features, std::ssize(labelled), options);
    const bool own_split = options.validation.empty() && !split.held_out.empty();
    result.choices.refit = own_split && options.refit.value_or(split.train.size() <= most_to_repeat);
    result.model.choices = choices_of(result.choices);
    if (*result.choices.precompute)
        stored.emplace(step, input, labelled, options.hops + 1, options.dropout, options.seed, options.progress,
                       workspace);
    DiffusionPass<float> pass(step, input, workspace, stored ? &*stored : nullptr);
    DiffusionNetwork<float>& network = result.model.network;
    Random random(options.seed, 1);
    const auto fit = [&](const std::vector<Node>& train, std::span<const Node> valid) {
        network = untrained_network<float>(features.width(), labels.classes.size(), options);
        // A few labels can be fitted by their own features alone, which would teach the mixture to ignore the graph.
        network.hops.pace = std::min(1.0, static_cast<double>(train.size()) / 4000);
        for (Parameter<float>* part :
             {&network.mixer_hidden.weight, &network.mixer_hidden.bias, &network.mixer_output.weight})
            part->pace = network.hops.pace / 4;
        return train_epochs(
            network.parameters(), schedule, options.progress,
            [&] {
                const std::vector<Node> nodes = loss_sample(train, random);
                pass.backpropagate(network, nodes, classes_at(classes, nodes), options.dropout, random.bits());
            },
            [&] {
                if (valid.empty()) return 0.0;
                Matrix<float> logits = pass.logits(network, valid);
                return -cross_entropy(view(logits), classes_at(classes, valid));
            });
    };
    if (split.held_out.empty() || labels.classes.size() == 1)
        schedule.epochs = std::min(schedule.epochs, epochs_without_validation);
    const std::vector<Node> valid = loss_sample(split.held_out, random);
    result.epochs = fit(split.train, valid);
    const auto opinion_from = [&](const std::vector<Node>& nodes) {
        return second ? second(only_at(classes, nodes)) : Matrix<float>();
    };
    Matrix<float> opinion = opinion_from(split.train);
    if (!valid.empty()) {
        Matrix<float> logits = pass.logits(network, valid);
        result.validation_accuracy = accuracy(decide(logits, valid, opinion), classes_at(classes, valid));
    }
    if (*result.choices.refit) {
        schedule.epochs = result.epochs;
        fit(labelled, {});
    }
    stored.reset();
    if (own_split) opinion = opinion_from(labelled);
    predict_all({step, input, workspace}, features.size(), result, opinion);
    return result;
}

/// The walk of the paper, which may also stay where it is.
inline StandardWalk walk_with_loops(const Graph& graph, int threads) {
    require_undirected(graph, "classification");
    require_unsigned(graph, "classification");
    EdgeList edges = graph.edges();
    const double weight = edges.mean_weight();
    for (Node u = 0; u < graph.size(); ++u) edges.add({u, u}, weight);
    return StandardWalk(Graph(graph.names(), edges, Direction::undirected, threads));
}

}  // namespace detail

/// On any walk, such as one along meta-paths. Without features, the walk's embedding stands in for them, and the
/// answer is averaged with that of label spreading.
template <DiscreteWalk W>
[[nodiscard]] Classification classify(const W& walk, const Features& features, const Labels& labels,
                                      const ClassifyOptions& options = {}) {
    require(labels.size() == walk.size(), "there are labels for ", labels.size(), " nodes, but the graph has ",
            walk.size());
    require(!labels.labelled_nodes().empty(), "no node has a label");
    if (!features.empty()) {
        features.require_rows(walk.size());
        return detail::classify(detail::step_for<float>(options.diffusion, walk), features, labels, options);
    }
    const Index dimensions = std::clamp<Index>(walk.size() / 8, 2, 64);
    Matrix<float> vectors =
        multiscale_embedding(walk, run_as<MultiscaleEmbeddingOptions>(options, {.dimensions = dimensions})).vectors;
    Workspace workspace(options.threads);
    normalize_rows(view(vectors), workspace);
    // A little noise tells apart the nodes that the embedding does not, as in a clique, so that labels can still
    // spread.
    Matrix<float> noise(vectors.rows(), vectors.cols());
    detail::set_random(view(noise), options.seed, workspace);
    combine(1, vectors, 1e-4, noise, view(vectors), workspace);
    return detail::classify(detail::step_for<float>(options.diffusion, walk), vectors, labels, options,
                            [&](std::span<const Node> classes) {
                                return detail::spread_labels(walk, classes, labels.classes.size(), options.threads);
                            });
}

/// Without features, nothing is known about a component without labels, so there all classes are equally likely.
[[nodiscard]] inline Classification classify(const Graph& graph, const Features& features, const Labels& labels,
                                             const ClassifyOptions& options = {}) {
    Classification result = classify(detail::walk_with_loops(graph, options.threads), features, labels, options);
    if (!features.empty()) return result;
    const Components components = connected_components(graph);
    std::vector<bool> labelled(components.count());
    for (const Node u : labels.labelled_nodes()) labelled[components.labels[u]] = true;
    for (Node u = 0; u < graph.size(); ++u) {
        if (!labelled[components.labels[u]])
            result.probabilities.row(u).setConstant(1 / static_cast<float>(labels.classes.size()));
    }
    return result;
}

/// With a model that was trained before, on this graph or another.
template <DiscreteWalk W>
[[nodiscard]] Classification classify(const DiffusionModel& model, const W& walk, const Features& features,
                                      int threads = 0) {
    features.require_rows(walk.size());
    require(walk.size() > 0, "the graph has no nodes");
    Workspace workspace(threads);
    detail::FeatureInput<float> input(features.arranged_as(model.scaling.names), model.scaling, workspace);
    const detail::Step<float> step = detail::step_for<float>(model.network.diffusion, walk);
    Classification result{.model = model};
    detail::predict_all({step, input, workspace}, walk.size(), result);
    return result;
}

[[nodiscard]] inline Classification classify(const DiffusionModel& model, const Graph& graph, const Features& features,
                                             int threads = 0) {
    return classify(model, detail::walk_with_loops(graph, threads), features, threads);
}

}  // namespace meander
