/// Walks on a PETSc matrix. Each rank sees an operator on its own rows, so the similarities of one machine apply as
/// they are.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <meander/core/detail/finite.hpp>
#include <meander/distributed/detail/halo.hpp>
#include <meander/walk/walk.hpp>

namespace meander::distributed {

/// D^-1 A, with D the row sums of |A|. It copies the matrix, which must be symmetric.
template <bool IsSigned>
class MatrixWalk {
public:
    static constexpr bool reversible = true;
    static constexpr bool is_signed = IsSigned;

    /// Each entry counts as weight(entry).
    explicit MatrixWalk(
        Mat adjacency, FunctionRef<double(double)> weight = [](double entry) { return entry; })
        : state_(std::make_shared<State>()) {
        detail::check(PetscObjectReference(reinterpret_cast<PetscObject>(adjacency)));
        state_->adjacency.reset(adjacency);
        std::array<PetscInt, 2> shape{};
        detail::check(MatGetLocalSize(adjacency, shape.data(), &shape[1]));
        double volume = 0;
        detail::together(comm(), [&] {
            detail::require(shape[0] == shape[1],
                            "an adjacency matrix must be square, with its rows and columns divided alike");
            std::string fault;
            detail::for_each_own_row(
                adjacency, [&](PetscInt row, std::span<const PetscInt> columns, std::span<const double> weights) {
                    double& degree = state_->pi.emplace_back();
                    for (std::size_t k = 0; k < weights.size(); ++k) {
                        degree += std::abs(weight(weights[k]));
                        if (fault.empty() && (!detail::is_finite(degree) || (weights[k] < 0 && !IsSigned)))
                            fault = detail::concat("entry (", row, ", ", columns[k], ") has the weight ", weights[k]);
                    }
                    state_->inverse_degrees.push_back(degree > 0 ? 1 / degree : 0);
                    volume += degree;
                });
            detail::require(fault.empty(), fault, ", but weights must be finite",
                            IsSigned ? "" : ", and negative ones need POLE");
        });
        volume = detail::reduced(comm(), volume, MPI_SUM);
        for (double& share : state_->pi) share = volume > 0 ? share / volume : 0;
        state_->matrix.emplace(adjacency, weight);
    }

    [[nodiscard]] MPI_Comm comm() const { return detail::comm_of(state_->adjacency.get()); }
    /// This rank's rows.
    [[nodiscard]] Index size() const { return std::ssize(state_->pi); }
    [[nodiscard]] std::span<const double> stationary() const { return state_->pi; }

    void complete_sums(std::span<double> sums) const {
        MPI_Allreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), MPI_DOUBLE, MPI_SUM, comm());
    }

    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        state_->matrix->apply(in, out, workspace, state_->inverse_degrees);
    }

    template <Real Scalar>
    void apply_transpose(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) const {
        const detail::Scratch<Scalar> scaled(workspace, in.rows(), in.cols());
        detail::scale_rows(state_->inverse_degrees, in, scaled, workspace);
        state_->matrix->apply(scaled, out, workspace);
    }

private:
    struct State {
        OwnedMat adjacency;
        std::optional<detail::HaloMatrix> matrix;
        std::vector<double> pi;
        std::vector<double> inverse_degrees;
    };

    std::shared_ptr<State> state_;
};

[[nodiscard]] inline MatrixWalk<false> standard_walk(Mat adjacency) { return MatrixWalk<false>(adjacency); }
[[nodiscard]] inline MatrixWalk<true> signed_walk(Mat adjacency) { return MatrixWalk<true>(adjacency); }

}  // namespace meander::distributed
