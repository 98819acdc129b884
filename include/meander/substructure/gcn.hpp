/// The graph classifier of GCFExplainer's paper: graph convolutions (Kipf and Welling, 2017) with batch normalisation,
/// the maximum over the nodes, and a linear layer. This header applies a model; gcn_training.hpp makes one.
#pragma once

#include <vector>

#include <meander/core/config.hpp>
#include <meander/substructure/graph_model.hpp>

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

[[nodiscard]] GraphNetwork network_of(const GcnModel<float>& model);

class GcnClassifier : public ClassProbability {
public:
    GcnClassifier(const GcnModel<float>& model, Label desired) : ClassProbability(network_of(model), desired) {}

    [[nodiscard]] const std::vector<Label>& node_labels() const { return model().network()->node_labels; }
};

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/substructure/detail/gcn.ipp>
#endif
