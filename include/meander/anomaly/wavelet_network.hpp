/// Anomalies with labels: the Beta wavelet network of Tang, Li, Gao and Li (ICML 2022). Two layers encode each node's
/// features, a bank of filters spreads the codes over the graph, and two more layers judge the bands.
///
/// Unlike theirs, the first layer also sees the four surprises of the detector without labels. From many features
/// alone, it learns the labelled anomalies by heart.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numbers>
#include <span>
#include <vector>

#include <meander/anomaly/detect.hpp>
#include <meander/anomaly/labels.hpp>
#include <meander/nn/feature_input.hpp>
#include <meander/nn/hop_trees.hpp>
#include <meander/nn/node_training.hpp>
#include <meander/walk/standard.hpp>
#include <meander/walk/symmetric.hpp>

namespace meander {

namespace detail {

template <Real Scalar>
struct WaveletNetwork {
    std::vector<Filter> filters{};
    /// The first two come before the filters.
    std::array<Linear<Scalar>, 4> layers{};
    /// From the surprises to the first layer.
    Parameter<Scalar> hints{};

    WaveletNetwork() = default;
    WaveletNetwork(std::vector<Filter> bank, Index features, Index width, Random& random)
        : filters(std::move(bank)),
          layers{Linear<Scalar>(features, width, random), Linear<Scalar>(width, width, random),
                 Linear<Scalar>(std::ssize(filters) * width, width, random), Linear<Scalar>(width, 2, random)},
          hints(detail::anomaly_counts, width) {
        hints.randomize(0.5, random);
    }

    [[nodiscard]] std::vector<Parameter<Scalar>*> parameters() {
        std::vector<Parameter<Scalar>*> all{&hints};
        for (Linear<Scalar>& layer : layers) all.insert(all.end(), {&layer.weight, &layer.bias});
        return all;
    }
};

}  // namespace detail

/// It applies to any graph whose features have the same columns.
struct WaveletModel {
    detail::FeatureScaling scaling{};
    detail::WaveletNetwork<float> network{};
    /// None unless held-out labels spoke for them.
    detail::HopTrees trees{};
    /// The log odds of an anomaly among the labels.
    double prior = 0;
    /// How far the normal nodes' measurements deviated, as the scaling damps it.
    double largest = detail::usual_range;
    /// Those of AnomalyOptions, by which its surprises were found.
    Choices choices{};
};

struct WaveletOptions {
    /// With only {beta_wavelet(0, 2)}, it is an ordinary low-pass network.
    std::vector<Filter> filters = beta_wavelets(2);
    Index width = 64;
    int epochs = 200;
    /// Training stops after this many epochs without a better AUC on a fifth of the labels, which are held out.
    int patience = 50;
    double learning_rate = 0.01;
    /// Weigh the network against boosted trees on the held-out labels. Unless given, if each kind has a hundred labels.
    std::optional<bool> trees{};
    /// See AnomalyOptions.
    std::optional<bool> project{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static void each_choice(auto& self, const auto& visit) {
        visit("trees", self.trees);
        visit("project", self.project);
    }
};

struct WaveletTraining {
    WaveletModel model{};
    /// NaN if there were too few anomalies to hold one out.
    double validation_auc = NAN;
    int epochs = 0;
    WaveletOptions choices{};
};

namespace detail {

/// Borrows the workspace.
template <Real Scalar>
class WaveletPass {
public:
    WaveletPass(const Graph& graph, const Features& features, const FeatureScaling& scaling,
                const std::vector<Filter>& filters, Workspace& workspace, std::optional<bool> project = {})
        : bank_(SymmetricForm(standard_walk(graph)), filters),
          workspace_(workspace),
          hints_((surprises(graph, features, {.project = project, .threads = workspace.threads()}).array() - 1)
                     .template cast<Scalar>()),
          input_(features, scaling, workspace) {}

    [[nodiscard]] Matrix<Scalar> logits(const WaveletNetwork<Scalar>& network, std::span<const Node> nodes) {
        const Index width = network.layers[0].outputs();
        first_.resize(input_.size(), width);
        codes_.resizeLike(first_);
        bands_.resize(std::ssize(nodes), bank_.bands() * width);
        judged_.resize(std::ssize(nodes), width);
        input_.forward(network.layers[0].weight, 0, 0, first_, workspace_);
        combine(1, first_, 1, View<const Scalar>(network.layers[0].bias.value.data(), first_.rows(), width, 0),
                view(first_), workspace_);
        multiply(hints_, network.hints.value, view(first_), workspace_, Update::add);
        relu(view(first_), workspace_);
        network.layers[1].forward(first_, codes_, workspace_);
        relu(view(codes_), workspace_);
        bank_.analyze(codes_, nodes, view(bands_), workspace_);
        network.layers[2].forward(bands_, judged_, workspace_);
        relu(view(judged_), workspace_);
        Matrix<Scalar> result(std::ssize(nodes), 2);
        network.layers[3].forward(judged_, result, workspace_);
        return result;
    }

    [[nodiscard]] Matrix<double> surprises_by_node() const { return hints_.template cast<double>().array() + 1; }

    /// The log odds of being anomalous.
    [[nodiscard]] std::vector<double> scores(const WaveletNetwork<Scalar>& network, std::span<const Node> nodes) {
        const Matrix<Scalar> both = logits(network, nodes);
        require_finite(view(both), "the model's output");
        std::vector<double> odds(nodes.size());
        for (Index k = 0; k < both.rows(); ++k) odds[k] = both(k, 1) - both(k, 0);
        return odds;
    }

    /// Adds the gradient, and returns the loss, in which both classes weigh the same.
    double backpropagate(WaveletNetwork<Scalar>& network, std::span<const Node> nodes, std::span<const Node> classes) {
        Matrix<Scalar> slopes = logits(network, nodes);
        const auto anomalous = static_cast<double>(std::ranges::count(classes, 1));
        const double loss = cross_entropy(
            view(slopes), classes, std::array{anomalous + 1, static_cast<double>(classes.size()) - anomalous + 1});
        const Scratch<Scalar> at_nodes(workspace_, judged_.rows(), judged_.cols());
        const Scratch<Scalar> everywhere(workspace_, codes_.rows(), codes_.cols());
        network.layers[3].backward(judged_, slopes, at_nodes, workspace_);
        relu_backward(judged_, at_nodes, workspace_);
        network.layers[2].backward(bands_, at_nodes, bands_, workspace_);
        bank_.synthesize(bands_, nodes, everywhere, workspace_);
        relu_backward(codes_, everywhere, workspace_);
        network.layers[1].backward(first_, everywhere, codes_, workspace_);
        relu_backward(first_, view(codes_), workspace_);
        network.layers[0].bias.add_gradient(column_sums<Scalar>(codes_, workspace_).data());
        network.hints.add_gradient(cross_product<Scalar>(hints_, codes_, workspace_).data());
        input_.backward(codes_, network.layers[0].weight, workspace_);
        return loss;
    }

private:
    FilterBank<SymmetricForm<StandardWalk>> bank_;
    Workspace& workspace_;
    Matrix<Scalar> hints_;
    FeatureInput<Scalar> input_;
    Matrix<Scalar> first_;
    Matrix<Scalar> codes_;
    Matrix<Scalar> bands_;
    Matrix<Scalar> judged_;
};

/// How far the normal nodes' measurements deviate, but for the furthest one and the furthest thousandth.
inline double usual_extreme(const Features& features, const FeatureScaling& scaling, std::span<const Node> classes) {
    std::vector<double> deviations(2, WaveletModel().largest);
    for (Node u = 0; u < features.size(); ++u) {
        if (classes[u] == 0) deviations.push_back(std::abs(furthest_measurement(features, scaling, u).second));
    }
    std::ranges::sort(deviations, std::greater());
    return std::max(WaveletModel().largest, deviations[1 + deviations.size() / 1000]);
}

/// The given ones, or else the counts of the structure.
inline Features features_or_structure(const Graph& graph, const Features& features, int threads) {
    if (!features.empty()) return features;
    Matrix<double> columns(graph.size(), structure_counts + 1);
    columns.leftCols(structure_counts) = structure_of(graph, {.threads = threads});
    for (Node u = 0; u < graph.size(); ++u)
        columns(u, structure_counts) = static_cast<double>(graph.neighbors(u).size());
    return Features(columns.array().log1p().matrix())
        .with_column_names(
            NodeNames({"log density", "log star", "log bridge", "log shared neighbours", "log clique", "log degree"}));
}

inline Matrix<float> tree_inputs(const WaveletModel& model, const Graph& graph, const Features& features,
                                 Workspace& workspace) {
    const StandardWalk walk(graph);
    return model.trees.describe(
        features, model.scaling, walk.stationary(),
        [&](View<const float> in, View<float> out) { walk.apply(in, out, workspace); }, workspace);
}

/// Turns the network's log odds of some nodes into the model's, given the trees' logits, if any.
inline void add_trees(const WaveletModel& model, View<const float> logits, std::vector<double>& odds) {
    const auto [of_network, of_trees] = model.trees.weights;
    for (Index k = 0; k < logits.rows(); ++k)
        odds[k] = of_network * (odds[k] + model.prior) + of_trees * (logits(k, 1) - logits(k, 0)) - model.prior;
}

/// Grows the trees and weighs them against the network's log odds of the held-out nodes, which it updates.
inline void fit_trees(WaveletModel& model, const Graph& graph, const Features& features, std::span<const Node> classes,
                      const NodeSplit& split, std::vector<double>& odds, const WaveletOptions& options,
                      Workspace& workspace) {
    model.trees = HopTrees::on_commonest(features);
    Matrix<float> network = Matrix<float>::Zero(std::ssize(odds), 2);
    for (Index k = 0; k < network.rows(); ++k) network(k, 1) = static_cast<float>(odds[k] + model.prior);
    const Matrix<float> logits =
        model.trees.learn(tree_inputs(model, graph, features, workspace), classes, network, split.train, split.held_out,
                          split_nodes(classes, 0).train, options.seed, options.progress, workspace);
    add_trees(model, logits, odds);
}

}  // namespace detail

/// A node's class is 0 if it is normal, above 0 if it is anomalous, and negative if that is not known.
[[nodiscard]] inline WaveletTraining train_wavelet_network(const Graph& graph, const Features& given,
                                                           std::span<const Node> known,
                                                           const WaveletOptions& options = {}) {
    const Features features = detail::features_or_structure(graph, given, options.threads);
    features.require_rows(graph.size());
    require(std::ssize(known) == graph.size(), "there are labels for ", known.size(), " nodes, but the graph has ",
            graph.size());
    require(options.width >= 1, "the width must be positive, not ", options.width);
    const detail::Schedule schedule{options.epochs, options.patience, options.learning_rate, 1e-3};
    detail::require_schedule(schedule);
    std::vector<Node> classes(known.size());
    std::ranges::transform(known, classes.begin(), [](Node label) { return std::clamp(label, -1, 1); });
    const Index rarer = std::min(std::ranges::count(classes, 0), std::ranges::count(classes, 1));
    require(rarer > 0, "training needs both normal and anomalous nodes, but the labels have one kind only");
    const NodeSplit split = split_nodes(classes, rarer >= 5 ? 0.2 : 0, options.seed);

    Workspace workspace(options.threads);
    Random random(options.seed);
    WaveletTraining result{.model = {detail::FeatureScaling::by_rank(features),
                                     {options.filters, features.width(), options.width, random}}};
    result.choices = detail::kept(options);
    result.choices.project = detail::resolved(AnomalyOptions{.project = options.project}, features).project;
    const bool grows = detail::settle(result.choices.trees, rarer >= detail::fewest_labels_to_weigh);
    require(!grows || !split.held_out.empty(), "`trees` need enough labels to hold some out");
    result.model.choices = choices_of(AnomalyOptions{.project = result.choices.project});
    result.model.prior = std::log(static_cast<double>(std::ranges::count(classes, 1)) /
                                  static_cast<double>(std::ranges::count(classes, 0)));
    result.model.largest = detail::usual_extreme(features, result.model.scaling, classes);
    detail::WaveletNetwork<float>& network = result.model.network;
    // The fewer anomalies there are for each feature, the slower its weights are learned.
    network.layers[0].weight.pace = std::min(1.0, static_cast<double>(rarer) / static_cast<double>(features.width()));
    detail::WaveletPass<float> pass(graph, features, result.model.scaling, options.filters, workspace,
                                    result.choices.project);
    const auto validate = [&] {
        return split.held_out.empty()
                   ? 0
                   : roc_auc(pass.scores(network, split.held_out), detail::classes_at(classes, split.held_out));
    };
    result.epochs = detail::train_epochs(
        network.parameters(), schedule, options.progress,
        [&] {
            const std::vector<Node> nodes = detail::loss_sample(split.train, random);
            pass.backpropagate(network, nodes, detail::classes_at(classes, nodes));
        },
        validate);
    if (split.held_out.empty()) return result;
    std::vector<double> odds = pass.scores(network, split.held_out);
    if (grows) detail::fit_trees(result.model, graph, features, classes, split, odds, options, workspace);
    result.validation_auc = roc_auc(odds, detail::classes_at(classes, split.held_out));
    return result;
}

/// With labels as anomaly_classes reads them.
[[nodiscard]] inline WaveletTraining train_wavelet_network(const Graph& graph, const Features& features,
                                                           const Labels& known, const WaveletOptions& options = {}) {
    return train_wavelet_network(graph, features, anomaly_classes(known), options);
}

/// A score is the log odds of being anomalous, were both classes equally common. No model can vouch for a measurement
/// far beyond those of the normal nodes that it saw, so such a node scores at least the logarithm of the excess.
[[nodiscard]] inline Anomalies anomalies(const WaveletModel& model, const Graph& graph, const Features& given,
                                         int threads = 0) {
    const Features features = detail::features_or_structure(graph, given, threads).arranged_as(model.scaling.names);
    features.require_rows(graph.size());
    Workspace workspace(threads);
    const AnomalyOptions choices =
        detail::resolved(with_choices(AnomalyOptions{.threads = threads}, model.choices), features);
    detail::WaveletPass<float> pass(graph, features, model.scaling, model.network.filters, workspace, choices.project);
    std::vector<double> scores = pass.scores(model.network, all_nodes(graph.size()));
    if (!model.trees.empty())
        detail::add_trees(model, model.trees.logits(detail::tree_inputs(model, graph, features, workspace), workspace),
                          scores);
    for (Node u = 0; u < graph.size(); ++u) {
        // Damped values grow by the usual range for each factor of e.
        const double excess =
            (std::abs(detail::furthest_measurement(features, model.scaling, u).second) - model.largest) /
            detail::usual_range;
        if (excess > std::numbers::ln10) scores[u] = std::max(scores[u], excess);
    }
    Anomalies found = detail::with_groups(graph, std::move(scores), threads);
    found.reasons = detail::feature_reasons(features, model.scaling, pass.surprises_by_node());
    found.choices = choices;
    return found;
}

}  // namespace meander
