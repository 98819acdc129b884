/// Graph neural diffusion networks (Ye, Huang, Hong and Singh, 2021): project the features, spread them by 0, 1, 2, ...
/// steps of a walk, learn how to mix those hops, and classify the mixture.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/learn/detail/hop_trees.hpp>
#include <meander/walk/walk.hpp>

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

template <Real Scalar>
DiffusionNetwork<Scalar> untrained_network(Diffusion diffusion, Index features, Index channels, int hops, Index classes,
                                           std::uint64_t seed) {
    constexpr Index mixer_units = 32;
    constexpr double restart = 0.1;
    constexpr double heat_time = 5;
    Random random(seed);
    DiffusionNetwork<Scalar> network{.diffusion = diffusion,
                                     .projection = {features, channels},
                                     .hops = {1, hops + 1},
                                     .bias = {1, channels},
                                     .output = {channels, classes, random}};
    network.projection.randomize(std::sqrt(6.0 / static_cast<double>(features + channels)), random);
    network.output.bias.value.setZero();
    const std::vector<double> heat = step_weights(MarkovTime<double>{.time = heat_time});
    for (int k = 0; k <= hops; ++k) {
        const double pagerank = restart * std::pow(1 - restart, k);
        network.hops.value(0, k) = static_cast<Scalar>(diffusion != Diffusion::heat ? pagerank
                                                       : k < std::ssize(heat)       ? heat[k]
                                                                                    : 0);
    }
    if (diffusion == Diffusion::mlp) {
        network.mixer_hidden = {hops + 1, mixer_units, random};
        network.mixer_output = {mixer_units, 1, random};
        network.mixer_output.weight.value *= Scalar(0.1);
    }
    return network;
}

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

namespace detail {

void require_valid(const DiffusionModel& model);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/classify/detail/diffusion_model.ipp>
#endif
