#pragma once

#include <meander/linalg/detail/model_checks.hpp>
#include <meander/substructure/gcn.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API GraphNetwork network_of(const GcnModel<float>& model) {
    detail::require(!model.convolutions.empty(), "the model is not trained");
    detail::require_model(model.norms.size() == model.convolutions.size(),
                          "it needs a normalisation for each convolution");
    GraphNetwork network{.node_labels = model.node_labels, .classes = model.classes};
    for (std::size_t l = 0; l < model.convolutions.size(); ++l) {
        network.body.push_back(detail::Stage::of(model.convolutions[l], detail::Mixing::gcn));
        detail::add_norm(network.body, model.norms[l]);
        network.body.back().relu = true;
    }
    network.head.push_back(detail::Stage::of(model.output));
    return network;
}

}  // namespace meander
