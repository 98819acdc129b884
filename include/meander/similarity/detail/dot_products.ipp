#pragma once

#include <utility>

#include <meander/similarity/dot_products.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API DotProducts::DotProducts(Matrix<float> sources, std::vector<double> weights, Matrix<float> targets)
    : sources_(std::make_shared<const Matrix<float>>(std::move(sources))),
      targets_(targets.size() == 0 ? sources_ : std::make_shared<const Matrix<float>>(std::move(targets))),
      weights_(std::move(weights)) {
    if (weights_.empty()) weights_.assign(dimensions(), 1);
    detail::require(
        targets_->rows() == size() && targets_->cols() == dimensions() && std::ssize(weights_) == dimensions(),
        "the sources are ", size(), " x ", dimensions(), ", but the targets are ", targets_->rows(), " x ",
        targets_->cols(), " and there are ", weights_.size(), " weights");
    detail::require_finite(view(*sources_), "the vectors");
    if (targets_ != sources_) detail::require_finite(view(*targets_), "the target vectors");
}

MEANDER_API DotProducts DotProducts::negated() const {
    DotProducts opposite = *this;
    for (double& weight : opposite.weights_) weight = -weight;
    return opposite;
}

MEANDER_API double DotProducts::operator()(Node source, Node target) const {
    double score = 0;
    for (Index k = 0; k < dimensions(); ++k) score += weights_[k] * sources()(source, k) * targets()(target, k);
    return score;
}

MEANDER_API Matrix<float> DotProducts::queries(std::span<const Node> nodes) const {
    Matrix<float> columns(dimensions(), nodes.size());
    for (Index j = 0; j < columns.cols(); ++j) {
        for (Index k = 0; k < dimensions(); ++k)
            columns(k, j) = static_cast<float>(weights_[k] * sources()(nodes[j], k));
    }
    return columns;
}

MEANDER_API DotProducts cosine_similarity(Matrix<float> vectors) {
    Workspace workspace(1);
    normalize_rows(view(vectors), workspace);
    return DotProducts(std::move(vectors));
}

}  // namespace meander
