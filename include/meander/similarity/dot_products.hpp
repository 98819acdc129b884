#pragma once

#include <memory>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/linalg/dense.hpp>

namespace meander {

/// The similarity of two nodes as the sum over k of weights[k] * sources(u, k) * targets(v, k). It owns its vectors,
/// and copies share them.
class DotProducts {
public:
    /// Only if there are no targets, which is not known at compile time.
    static constexpr bool symmetric = false;

    /// Without weights, all are 1; without targets, they are the sources.
    explicit DotProducts(Matrix<float> sources, std::vector<double> weights = {}, Matrix<float> targets = {});

    [[nodiscard]] Index size() const { return sources_->rows(); }
    [[nodiscard]] Index dimensions() const { return sources_->cols(); }
    [[nodiscard]] View<const float> sources() const { return *sources_; }
    [[nodiscard]] View<const float> targets() const { return *targets_; }
    [[nodiscard]] std::span<const double> weights() const { return weights_; }

    /// The same with every score negated, so that ranking finds the lowest.
    [[nodiscard]] DotProducts negated() const;

    [[nodiscard]] double operator()(Node source, Node target) const;

    /// Column j is the weighted source vector of nodes[j].
    [[nodiscard]] Matrix<float> queries(std::span<const Node> nodes) const;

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
[[nodiscard]] DotProducts cosine_similarity(Matrix<float> vectors);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/similarity/detail/dot_products.ipp>
#endif
