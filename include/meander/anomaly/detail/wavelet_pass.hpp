/// The wavelet network on one graph, forwards and backwards.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numbers>
#include <span>
#include <vector>

#include <meander/anomaly/detail/structure.hpp>
#include <meander/anomaly/detail/surprises.hpp>
#include <meander/learn/detail/feature_input.hpp>
#include <meander/learn/detail/hop_trees.hpp>
#include <meander/learn/detail/node_training.hpp>
#include <meander/walk/detail/symmetric.hpp>
#include <meander/walk/standard.hpp>

namespace meander::detail {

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

}  // namespace meander::detail
