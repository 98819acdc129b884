#pragma once

#include <meander/linalg/detail/model_checks.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

MEANDER_API void require_shape(View<const float> matrix, Index rows, Index cols, std::string_view what) {
    require(matrix.rows() == rows && matrix.cols() == cols, "the model is damaged: its ", what, " should be ", rows,
            " x ", cols, ", not ", matrix.rows(), " x ", matrix.cols());
    require_finite(matrix, concat("the model's ", what));
}

MEANDER_API void require_length(std::span<const double> values, Index length, std::string_view what) {
    require(std::ssize(values) == length, "the model is damaged: it should have ", length, ' ', what, ", not ",
            values.size());
    require_finite(View<const double>(values.data(), length, 1), concat("the model's ", what));
}

MEANDER_API void require_positions(std::span<const Node> positions, Index size, std::string_view what) {
    for (const Node position : positions)
        require(position >= 0 && position < size, "the model is damaged: its ", what, " name column ", position, " of ",
                size);
}

}  // namespace meander::detail
