#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include <meander/walk/walk.hpp>

namespace meander::detail {

/// diag(pi)^1/2 M diag(pi)^-1/2, which has a walk's eigenvalues and is symmetric if that is reversible. For the
/// standard walk it is the normalised adjacency matrix, and I minus it is the normalised Laplacian.
template <DiscreteWalk W>
class SymmetricForm {
public:
    explicit SymmetricForm(W walk) : walk_(std::move(walk)) {
        auto roots = std::make_shared<Roots>();
        for (const double share : walk_.stationary()) {
            roots->of_share.push_back(std::sqrt(share));
            roots->inverse.push_back(share > 0 ? 1 / std::sqrt(share) : 0);
        }
        roots_ = std::move(roots);
    }

    [[nodiscard]] Index size() const { return walk_.size(); }

    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        oriented<false>(in, out, workspace);
    }

    template <Real Scalar>
    void apply_transpose(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        oriented<!W::reversible>(in, out, workspace);
    }

private:
    struct Roots {
        std::vector<double> of_share;
        std::vector<double> inverse;
    };

    template <bool Transposed, Real Scalar>
    void oriented(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        const Scratch<Scalar> scaled(workspace, in.rows(), in.cols());
        scale_rows(Transposed ? roots_->of_share : roots_->inverse, in, scaled, workspace);
        apply_oriented<Transposed>(walk_, scaled, out, workspace);
        scale_rows(Transposed ? roots_->inverse : roots_->of_share, out, out, workspace);
    }

    W walk_;
    std::shared_ptr<const Roots> roots_;
};

}  // namespace meander::detail
