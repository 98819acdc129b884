/// An explanation as JSON. docs/explain.md describes it.
#pragma once

#include <span>
#include <string>

#include <meander/core/config.hpp>
#include <meander/explain/explanation.hpp>
#include <meander/substructure/substructures.hpp>

namespace meander {

/// Graphs count from 1, as in the TU format. All of it is numbers, and a line for each graph is easier to read than a
/// library's layout.
[[nodiscard]] std::string to_json(const Explanation& result);

/// As in the explanation's recourse, with edge labels.
[[nodiscard]] std::string to_json(std::span<const Edit> edits);

/// As the explanation's counterfactuals, with edge labels.
[[nodiscard]] std::string to_json(std::span<const LabelledGraph> graphs);

[[nodiscard]] std::string to_json(std::span<const Substructure> found);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/explain/detail/json.ipp>
#endif
