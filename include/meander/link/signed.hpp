/// Predicting new links of both signs with POLE (Huang, Silva and Singh, WSDM 2022).
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <meander/core/config.hpp>
#include <meander/embed/embedding.hpp>
#include <meander/learn/detail/classifier.hpp>
#include <meander/link/predictor.hpp>
#include <meander/similarity/pole.hpp>

namespace meander {

enum class SignedMethod : std::uint8_t {
    /// A small network on signed and unsigned similarities at two times and on the nodes' degrees, fitted on hidden
    /// edges. A graph too small for that gets `similarity`.
    learned,
    /// The paper's first: the highest dot products are positive links, and the lowest negative.
    similarity,
    /// The paper's second: a logistic regression for each sign, on the signed and the unsigned dot product.
    with_existence
};

constexpr std::array<std::string_view, 3> names_of(SignedMethod) { return {"learned", "similarity", "existence"}; }

struct SignedLinkOptions {
    SignedMethod method = SignedMethod::learned;
    double time = pole_time;
    /// The time of the unsigned embedding in `with_existence`: 10^0.6, as in the paper.
    double unsigned_time = 3.981071705534972;
    Index dimensions = pole_dimensions;
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};
};

/// The options that were chosen, and what `learned` learned. It applies to any signed graph.
struct SignedModel {
    SignedMethod method = SignedMethod::similarity;
    double time = pole_time;
    double unsigned_time = SignedLinkOptions().unsigned_time;
    Index dimensions = pole_dimensions;
    std::uint64_t seed = 0;
    detail::Classifier<float> network{};
};

/// Each ranks its own sign first.
struct SignedPredictors {
    LinkPredictor positive;
    LinkPredictor negative;
};

[[nodiscard]] SignedModel train_signed(const Graph& graph, const SignedLinkOptions& options = {});

[[nodiscard]] SignedPredictors signed_predictors(const SignedModel& model, const Graph& graph, int threads = 0);

[[nodiscard]] SignedPredictors signed_predictors(const Graph& graph, const SignedLinkOptions& options = {});

namespace detail {

void require_valid(const SignedModel& model);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/link/detail/signed.ipp>
#endif
