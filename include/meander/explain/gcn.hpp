/// The graph classifier of GCFExplainer's paper: graph convolutions (Kipf and Welling, 2017) with batch normalisation,
/// the maximum over the nodes, and a linear layer. This header applies a model; gcn_training.hpp makes one.
#pragma once

#include <vector>

#include <meander/explain/graph_model.hpp>

namespace meander {

template <Real Scalar>
struct GcnModel {
    /// What each input stands for.
    std::vector<Label> node_labels{};
    /// What each output stands for.
    std::vector<Label> classes{};
    /// The bias of a convolution is added after the neighbours are summed.
    std::vector<detail::Linear<Scalar>> convolutions{};
    std::vector<detail::BatchNorm<Scalar>> norms{};
    detail::Linear<Scalar> output{};
};

[[nodiscard]] inline GraphNetwork network_of(const GcnModel<float>& model) {
    GraphNetwork network{.node_labels = model.node_labels, .classes = model.classes};
    for (std::size_t l = 0; l < model.convolutions.size(); ++l) {
        network.body.push_back(detail::Stage::of(model.convolutions[l], detail::Mixing::gcn));
        detail::add_norm(network.body, model.norms[l]);
        network.body.back().relu = true;
    }
    network.head.push_back(detail::Stage::of(model.output));
    return network;
}

class GcnClassifier : public ClassProbability {
public:
    GcnClassifier(const GcnModel<float>& model, Label desired) : ClassProbability(network_of(model), desired) {}

    [[nodiscard]] const std::vector<Label>& node_labels() const { return model().network()->node_labels; }
};

}  // namespace meander
