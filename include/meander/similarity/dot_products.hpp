#pragma once

#include <cmath>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <meander/linalg/dense.hpp>

namespace meander {

/// The similarity of two nodes as the sum over k of weights[k] * sources(u, k) * targets(v, k). It owns its vectors,
/// and copies share them.
class DotProducts {
public:
    /// Only if there are no targets, which is not known at compile time.
    static constexpr bool symmetric = false;

    /// Without weights, all are 1; without targets, they are the sources.
    explicit DotProducts(Matrix<float> sources, std::vector<double> weights = {}, Matrix<float> targets = {})
        : sources_(std::make_shared<const Matrix<float>>(std::move(sources))),
          targets_(targets.size() == 0 ? sources_ : std::make_shared<const Matrix<float>>(std::move(targets))),
          weights_(std::move(weights)) {
        if (weights_.empty()) weights_.assign(dimensions(), 1);
        require(targets_->rows() == size() && targets_->cols() == dimensions() && std::ssize(weights_) == dimensions(),
                "the sources are ", size(), " x ", dimensions(), ", but the targets are ", targets_->rows(), " x ",
                targets_->cols(), " and there are ", weights_.size(), " weights");
        detail::require_finite(view(*sources_), "the vectors");
        if (targets_ != sources_) detail::require_finite(view(*targets_), "the target vectors");
    }

    [[nodiscard]] Index size() const { return sources_->rows(); }
    [[nodiscard]] Index dimensions() const { return sources_->cols(); }
    [[nodiscard]] View<const float> sources() const { return *sources_; }
    [[nodiscard]] View<const float> targets() const { return *targets_; }
    [[nodiscard]] std::span<const double> weights() const { return weights_; }

    /// The same with every score negated, so that ranking finds the lowest.
    [[nodiscard]] DotProducts negated() const {
        DotProducts opposite = *this;
        for (double& weight : opposite.weights_) weight = -weight;
        return opposite;
    }

    [[nodiscard]] double operator()(Node source, Node target) const {
        double score = 0;
        for (Index k = 0; k < dimensions(); ++k) score += weights_[k] * sources()(source, k) * targets()(target, k);
        return score;
    }

    /// Column j is the weighted source vector of nodes[j].
    [[nodiscard]] Matrix<float> queries(std::span<const Node> nodes) const {
        Matrix<float> columns(dimensions(), nodes.size());
        for (Index j = 0; j < columns.cols(); ++j) {
            for (Index k = 0; k < dimensions(); ++k)
                columns(k, j) = static_cast<float>(weights_[k] * sources()(nodes[j], k));
        }
        return columns;
    }

    template <Real Scalar>
    void rows(std::span<const Node> nodes, View<Scalar> out, Workspace& workspace) const {
        detail::through_floats(out, workspace,
                               [&](View<float> narrow) { multiply(targets(), queries(nodes), narrow, workspace); });
    }

private:
    std::shared_ptr<const Matrix<float>> sources_;
    std::shared_ptr<const Matrix<float>> targets_;
    std::vector<double> weights_;
};

/// The cosine of two rows; 0 for a row of zeros.
[[nodiscard]] inline DotProducts cosine_similarity(Matrix<float> vectors) {
    Workspace workspace(1);
    normalize_rows(view(vectors), workspace);
    return DotProducts(std::move(vectors));
}

}  // namespace meander
