#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include <meander/classify/classify.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/classify/detail/diffusion_pass.hpp>
#include <meander/classify/detail/ensemble.hpp>
#include <meander/core/distinct.hpp>
#include <meander/eval/holdout.hpp>
#include <meander/graph/components.hpp>
#include <meander/graph/transform.hpp>
#include <meander/walk/standard.hpp>

namespace meander {
namespace detail {

inline std::vector<Node> likeliest_classes(View<const float> probabilities) {
    std::vector<Node> labels;
    for (Index k = 0; k < probabilities.rows(); ++k) labels.push_back(likeliest(probabilities, k));
    return labels;
}

/// `ensemble` may bring that of label spreading.
inline void predict_all(const ErasedWalk& walk, const Features& features, FeatureInput<float>& input, Ensemble ensemble,
                        Classification& result, Workspace& workspace) {
    const DiffusionModel& model = result.model;
    if (!model.trees.empty())
        ensemble.trees = model.trees.logits(walk.tree_inputs(model, features, workspace), workspace);
    DiffusionPass<float> pass(walk.step, input, workspace);
    ensemble.network = pass.logits(model.network, all_nodes(input.size()));
    result.probabilities = std::move(ensemble).probabilities();
    result.labels = likeliest_classes(result.probabilities);
    Random random(0);
    result.hop_weights = pass.hop_weights(model.network, loss_sample(all_nodes(input.size()), random));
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

inline bool precomputes(const FeatureInput<float>& features, Index labelled, const ClassifyOptions& options) {
    // Few features, or so few labels that their hops take about a kilobyte for each node of the graph.
    const bool pays = features.width() <= 128 || (features.size() > 50'000 && features.width() <= 1024 &&
                                                  labelled * features.width() <= 8 * features.size());
    if (options.diffusion == Diffusion::gcn || !options.precompute.value_or(pays)) return false;
    require_memory(12.0 * static_cast<double>(labelled * features.width()) * (options.hops.value_or(0) + 1),
                   "precomputing the hops", "turn that off");
    return true;
}

/// Numbers that hardly repeat are measured, and no classes. A few that count from 0 or 1 are classes all the same.
inline void reject_measurements(const NodeNames& classes, Index labelled) {
    constexpr Index most_grades = 20;
    std::vector<double> numbers;
    for (const std::string& name : classes) {
        if (const std::optional<double> number = to_number(name)) numbers.push_back(*number);
    }
    if (std::ssize(numbers) < std::max<Index>(classes.size(), 3)) return;
    const bool fractions = std::ranges::any_of(numbers, [](double number) { return number != std::floor(number); });
    const bool counted = std::ranges::max(numbers) - std::ranges::min(numbers) < static_cast<double>(classes.size());
    const bool hardly_repeat = 2 * classes.size() > labelled;
    const bool many = classes.size() > most_grades;
    require(!(fractions ? many || hardly_repeat : many && hardly_repeat && !counted), "the ", labelled, " labels are ",
            classes.size(), " different numbers, such as ", classes[classes.size() / 2],
            ", so they are measurements and not classes; put them into bands first");
}

inline void require_one_label_each(const Labels& labels) {
    for (const std::vector<Node>& own : labels.of_node) {
        if (own.size() < 2) continue;
        throw InvalidInput(concat(
            "a node has several labels, '", labels.classes[own[0]], "' and '", labels.classes[own[1]],
            "', but classification gives each one; if they are in different columns, name one with `label_column`"));
    }
}

inline constexpr Index most_embedding_features = 64;

/// Sets the model's scaling. Without features, the vectors of embed(dimensions) stand in for them.
inline FeatureInput<float> scaled_input(const Features& features, FunctionRef<Matrix<float>(Index)> embed, Index nodes,
                                        std::uint64_t seed, FeatureScaling& scaling, Workspace& workspace) {
    if (!features.empty()) {
        scaling = FeatureScaling::by_rank(features);
        require(features.matrix()->nonZeros() > 0 && std::ranges::max(scaling.factors) > 0,
                "all features are constant, so they say nothing; leave them out");
        return {features, scaling, workspace};
    }
    Matrix<float> vectors = embed(std::clamp<Index>(nodes / 8, 2, most_embedding_features));
    normalize_rows(view(vectors), workspace);
    // A little noise tells apart the nodes that the embedding does not, as in a clique, so that labels can still
    // spread.
    for_rows(nodes, vectors.cols(), workspace, [&](Index u) {
        Random random(seed, u);
        for (Index j = 0; j < vectors.cols(); ++j) vectors(u, j) += static_cast<float>(2e-4 * random.uniform() - 1e-4);
    });
    scaling = FeatureScaling::standardize(vectors, workspace);
    return {std::move(vectors), workspace};
}

inline Classification train_classifier(const ErasedWalk& walk, const Features& features,
                                       FunctionRef<Matrix<float>(Index)> embed, const Labels& labels,
                                       ClassifyOptions options) {
    constexpr int epochs_without_validation = 200;
    constexpr std::size_t most_to_repeat = 2000;
    const bool embedding_features = features.empty();
    const std::vector<Node> labelled = labels.labelled_nodes();
    require(!labelled.empty(), "no node has a label");
    require_one_label_each(labels);
    reject_measurements(labels.classes, std::ssize(labelled));
    const bool many = labelled.size() >= 2000;
    // An embedding has been spread already, and among many labels some are always near.
    const bool quick = embedding_features && many;
    const int hops = settle(options.hops, quick ? 6 : 20);
    // Many words, or an embedding's columns, stand in for each other. The few columns of a table do not.
    const double rate =
        settle(options.dropout, embedding_features ? 0.6 : std::clamp(0.04 * std::sqrt(features.width()), 0.1, 0.6));
    const Step<float>& step = walk.step;

    const Index floats_per_node = (embedding_features ? most_embedding_features : 0) +
                                  (options.diffusion == Diffusion::mlp ? 16 * hops : 0) + 4 * options.channels +
                                  4 * labels.classes.size();
    require_memory(4 * static_cast<double>(labels.size()) * static_cast<double>(floats_per_node), "classification",
                   "use fewer hops or channels");
    // On many labels the validation loss is smooth, and creeps down long after the classes have settled.
    const double least_gain = quick ? 0.01 : many ? 0.001 : 0;
    Schedule schedule{options.epochs, options.patience, options.learning_rate, options.weight_decay, least_gain};

    const std::vector<Node> classes = labels.groups();
    NodeSplit split = training_split(classes, options);
    Workspace workspace(options.threads);
    Classification result{.model = {.classes = labels.classes}};
    FeatureInput<float> input =
        scaled_input(features, embed, labels.size(), options.seed, result.model.scaling, workspace);
    Random random(options.seed, 1);
    const std::vector<Node> valid = loss_sample(split.held_out, random);
    const std::vector<Node> valid_classes = classes_at(classes, valid);
    const Index class_count = labels.classes.size();
    std::optional<StoredHops<float>> stored;
    result.choices = kept(options);
    const bool own_split = options.validation.empty() && !split.held_out.empty();
    result.choices.refit = own_split && options.refit.value_or(split.train.size() <= most_to_repeat);
    const bool weighs = settle(result.choices.weigh, options.diffusion == Diffusion::linear && class_count > 1 &&
                                                         std::ssize(valid) >= fewest_labels_to_weigh);
    const bool grows = settle(result.choices.trees, weighs && !embedding_features && class_count <= 32);
    require(!weighs || !valid.empty(), "`weigh` needs enough labels to hold some out");
    check_options(options, {{!weighs, ClassifyOptions::without_weighing}});
    if (options.diffusion == Diffusion::gcn) result.choices.hops.reset();
    // Stored hops take memory for each node that the network learns from, and beyond one sample gain little.
    const std::vector<Node> sampled = *result.choices.refit ? split.train : loss_sample(split.train, random);
    std::vector<Node> in_view = *result.choices.refit ? labelled : sampled;
    in_view.insert(in_view.end(), valid.begin(), valid.end());
    in_view = distinct(std::move(in_view));
    result.choices.precompute = precomputes(input, std::ssize(in_view), options);
    result.model.choices = choices_of(result.choices);
    if (*result.choices.precompute)
        stored.emplace(step, input, in_view, hops + 1, rate, options.seed, options.progress, workspace);
    DiffusionPass<float> pass(step, input, workspace, stored ? &*stored : nullptr);
    DiffusionNetwork<float>& network = result.model.network;
    const auto fit = [&](const std::vector<Node>& train, bool validates) {
        network = untrained_network<float>(options.diffusion, input.width(), options.channels, hops, class_count,
                                           options.seed);
        // A few labels can be fitted by their own features alone, which would teach the mixture to ignore the graph.
        network.hops.pace = std::min(1.0, static_cast<double>(train.size()) / 4000);
        for (Parameter<float>* part :
             {&network.mixer_hidden.weight, &network.mixer_hidden.bias, &network.mixer_output.weight})
            part->pace = network.hops.pace / 4;
        return train_epochs(
            network.parameters(), schedule, options.progress,
            [&] {
                const std::vector<Node> nodes = loss_sample(train, random);
                pass.backpropagate(network, nodes, classes_at(classes, nodes), rate, random.bits());
            },
            [&] {
                if (!validates) return 0.0;
                Matrix<float> logits = pass.logits(network, valid);
                return -cross_entropy(view(logits), valid_classes);
            });
    };
    if (split.held_out.empty() || labels.classes.size() == 1)
        schedule.epochs = std::min(schedule.epochs, epochs_without_validation);
    result.epochs = fit(stored ? sampled : split.train, !valid.empty());

    // The model keeps the weights that suit it without labels to spread, since it has none on another graph.
    Ensemble ensemble{.weights = {1, 0}};
    if (!valid.empty()) {
        HopTrees& trees = result.model.trees;
        ensemble.network = pass.logits(network, valid);
        if (weighs) trees.weights[0] = ensemble_weights({&ensemble.network, 1}, valid_classes)[0];
        if (grows) {
            trees = HopTrees::on_commonest(features);
            ensemble.trees =
                trees.learn(walk.tree_inputs(result.model, features, workspace), classes, ensemble.network, split.train,
                            valid, own_split ? labelled : split.train, options.seed, options.progress, workspace);
        }
        if (weighs || embedding_features)
            ensemble.spread = HopTrees::at(walk.spread(only_at(classes, split.train), class_count), valid);
        if (weighs) ensemble.fit_weights(valid_classes);
        result.validation_accuracy = accuracy(likeliest_classes(Ensemble(ensemble).probabilities()), valid_classes);
    }
    if (*result.choices.refit) {
        schedule.epochs = result.epochs;
        fit(labelled, false);
    }
    stored.reset();
    workspace.trim();
    Ensemble last{.weights = ensemble.weights};
    if (weighs ? last.weights[2] > 0 : embedding_features)
        last.spread = walk.spread(only_at(classes, own_split ? labelled : split.train), class_count);
    predict_all(walk, features, input, std::move(last), result, workspace);
    return result;
}

MEANDER_API Classification apply_model(const DiffusionModel& model, const ErasedWalk& walk, const Features& features,
                                       int threads) {
    require_valid(model);
    features.require_rows(std::ssize(walk.stationary));
    require(features.matrix()->rows() > 0, "the graph has no nodes");
    Workspace workspace(threads);
    const Features arranged = model.scaling.arranged(features);
    FeatureInput<float> input(arranged, model.scaling, workspace);
    Classification result{.model = model};
    predict_all(walk, arranged, input, {.weights = {model.trees.weights[0], model.trees.weights[1]}}, result,
                workspace);
    return result;
}

MEANDER_API Classification classify_on(const ErasedWalk& walk, const Features& features,
                                       FunctionRef<Matrix<float>(Index)> embed, const Labels& labels,
                                       const ClassifyOptions& options) {
    check_options(options, {{options.model.has_value(), with_model},
                            {options.diffusion == Diffusion::gcn, ClassifyOptions::on_gcn},
                            {features.empty(), without_features},
                            {!options.validation.empty(), ClassifyOptions::with_validation}});
    const ProgressScope scope(options.progress);
    refuse(options.model && labels.size() > 0, "labels", with_model);
    if (options.model) return apply_model(*options.model, walk, features, options.threads);
    const Index nodes = std::ssize(walk.stationary);
    if (labels.size() == 0 && nodes > 0) throw UnusedOption("give `labels` to train on, or a `model`");
    require(labels.size() == nodes, "there are labels for ", labels.size(), " nodes, but the graph has ", nodes);
    if (!features.empty()) features.require_rows(nodes);
    return train_classifier(walk, features, embed, labels, options);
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

MEANDER_API Classification classify(const Graph& graph, const Features& features, const Labels& labels,
                                    const ClassifyOptions& options) {
    const ProgressScope scope(options.progress);
    Classification result = classify(detail::walk_with_loops(graph, options.threads), features, labels, options);
    if (!features.empty()) return result;
    const Components components = connected_components(graph);
    std::vector<bool> labelled(components.count());
    Vector<float> rates = Vector<float>::Zero(labels.classes.size());
    for (const Node u : labels.labelled_nodes()) {
        labelled[components.labels[u]] = true;
        ++rates[labels.of_node[u][0]];
    }
    rates /= rates.sum();
    for (Node u = 0; u < graph.size(); ++u) {
        if (labelled[components.labels[u]]) continue;
        result.probabilities.row(u) = rates.transpose();
        result.labels[u] = detail::likeliest(view(result.probabilities), u);
    }
    return result;
}

MEANDER_API Classification classify(const DiffusionModel& model, const Graph& graph, const Features& features,
                                    int threads) {
    return classify(model, detail::walk_with_loops(graph, threads), features, threads);
}

}  // namespace meander
