#pragma once

#include <algorithm>
#include <array>

#include <meander/embed/multiscale.hpp>

namespace meander::detail {

/// The leading principal components of two multiscale embeddings side by side. `share` is the first one's part in a
/// cosine.
template <Real Scalar>
[[nodiscard]] Embedding<Scalar> blend(Embedding<Scalar> first, const Embedding<Scalar>& second, double share,
                                      Index dimensions, Workspace& workspace) {
    const Index width = first.vectors.cols();
    const std::array<View<const Scalar>, 2> parts{first.vectors, second.vectors};
    const std::array<double, 2> weights{std::sqrt(share), std::sqrt(1 - share)};
    Matrix<double> gram(2 * width, 2 * width);
    for (const auto& [a, b] : {std::pair(0, 0), std::pair(0, 1), std::pair(1, 1)}) {
        const Matrix<double> sums = cross_product<Scalar>(parts[a], parts[b], workspace);
        combine(weights[a] * weights[b], sums, 0, sums,
                view(gram).middle_rows(a * width, width).middle_cols(b * width, width), workspace);
    }
    SymmetricSpectrum spectrum(gram, workspace);
    const auto axes_of = [&](Index part) {
        const View<double> axes = view(spectrum.axes).middle_rows(part * width, width).left_cols(dimensions);
        combine(weights[part], axes, 0, axes, axes, workspace);
        return converted<Scalar>(axes, workspace);
    };
    const View<Scalar> result = view(first.vectors).left_cols(dimensions);
    multiply_in_place(view(first.vectors), axes_of(0), workspace);
    multiply(parts[1], axes_of(1), result, workspace, Update::add);
    normalize_rows(result, workspace, multiscale_length);
    if (dimensions < width) first.vectors = converted<Scalar>(result, workspace);
    spectrum.values.resize(dimensions);
    first.values = shares_of(spectrum.values);
    return first;
}

}  // namespace meander::detail
