/// A summary, a recourse and substructures as SVG.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <meander/core/config.hpp>
#include <meander/explain/explanation.hpp>
#include <meander/substructure/substructures.hpp>

namespace meander {

/// Each counterfactual, with the number of inputs within the budget for which it is the nearest.
[[nodiscard]] std::string summary_svg(const Explanation& explanation, double budget, const LabelNames& names = {});

[[nodiscard]] std::string substructures_svg(std::span<const Substructure> found, const LabelNames& names = {});

/// The graph with its edits drawn in.
[[nodiscard]] std::string recourse_svg(const LabelledGraph& graph, const Recourse& recourse,
                                       const LabelNames& names = {}, std::string_view name = "The graph");

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/explain/detail/pictures.ipp>
#endif
