/// Graph neural diffusion networks (Ye, Huang, Hong and Singh, 2021): project the features, spread them by 0, 1, 2, ...
/// steps of a walk, learn how to mix those hops, and classify the mixture.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include <meander/core/options.hpp>
#include <meander/nn/feature_input.hpp>
#include <meander/nn/hop_trees.hpp>

namespace meander {

enum class Diffusion : std::uint8_t {
    /// A learned weight for each hop.
    linear,
    /// A small network over the hops, the same for every node and channel.
    mlp,
    /// Fixed weights: personalised PageRank with restarts at 0.1, and the heat kernel at time 5.
    pagerank,
    heat,
    /// The two-layer network of Kipf and Welling (2017).
    gcn
};

constexpr std::array<std::string_view, 5> names_of(Diffusion) { return {"linear", "mlp", "pagerank", "heat", "gcn"}; }

namespace detail {

template <Real Scalar>
struct DiffusionNetwork {
    Diffusion diffusion = Diffusion::linear;
    /// features x channels
    Parameter<Scalar> projection{};
    /// One row, from hop 0. With an MLP, that adds to this mixture.
    Parameter<Scalar> hops{};
    Linear<Scalar> mixer_hidden{};
    Linear<Scalar> mixer_output{};
    Parameter<Scalar> bias{};
    Linear<Scalar> output{};

    /// Those that are trained.
    [[nodiscard]] std::vector<Parameter<Scalar>*> parameters() {
        std::vector<Parameter<Scalar>*> all{&projection, &bias, &output.weight, &output.bias};
        if (diffusion == Diffusion::linear || diffusion == Diffusion::mlp) all.push_back(&hops);
        if (diffusion == Diffusion::mlp)
            all.insert(all.end(), {&mixer_hidden.weight, &mixer_hidden.bias, &mixer_output.weight});
        return all;
    }
};

}  // namespace detail

/// It applies to any graph whose features have the same columns.
struct DiffusionModel {
    NodeNames classes{};
    detail::FeatureScaling scaling{};
    detail::DiffusionNetwork<float> network{};
    /// None unless held-out labels spoke for them.
    detail::HopTrees trees{};
    Choices choices{};
};

}  // namespace meander
