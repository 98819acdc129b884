/// A model is a plain struct that anyone may edit, so whatever applies one checks it first.
#pragma once

#include <span>
#include <string_view>

#include <meander/core/config.hpp>
#include <meander/linalg/view.hpp>

namespace meander::detail {

inline void require_model(bool sound, std::string_view fault) { require(sound, "the model is damaged: ", fault); }

/// Also refuses entries that are not finite.
void require_shape(View<const float> matrix, Index rows, Index cols, std::string_view what);

void require_length(std::span<const double> values, Index length, std::string_view what);

void require_positions(std::span<const Node> positions, Index size, std::string_view what);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/linalg/detail/model_checks.ipp>
#endif
