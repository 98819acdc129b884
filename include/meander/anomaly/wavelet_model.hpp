/// What the wavelet network learns from labelled anomalies.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include <meander/anomaly/wavelets.hpp>
#include <meander/core/config.hpp>
#include <meander/core/options.hpp>
#include <meander/learn/detail/hop_trees.hpp>

namespace meander {
namespace detail {

/// How many surprises a node has, and the order of the wavelets behind them. Saved networks depend on both.
inline constexpr Index anomaly_counts = 4;

inline constexpr int usual_wavelet_order = 4;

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

namespace detail {

void require_valid(const WaveletModel& model);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/anomaly/detail/wavelet_model.ipp>
#endif
