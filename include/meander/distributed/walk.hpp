/// Walks on a PETSc matrix. Each rank sees an operator on its own rows, so the similarities of one machine apply as
/// they are.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <vector>

#include <meander/core/finite.hpp>
#include <meander/distributed/petsc.hpp>
#include <meander/walk/walk.hpp>

namespace meander::distributed {

/// D^-1 A, with D the row sums of |A|. It shares the matrix, which must be symmetric and must not change. Copies share
/// their work vectors, so they serve one thread.
template <bool IsSigned>
class MatrixWalk {
public:
    static constexpr bool reversible = true;
    static constexpr bool is_signed = IsSigned;

    explicit MatrixWalk(Mat adjacency) : state_(std::make_shared<State>()) {
        detail::check(PetscObjectReference(reinterpret_cast<PetscObject>(adjacency)));
        state_->adjacency.reset(adjacency);
        std::array<PetscInt, 2> shape{};
        detail::check(MatGetLocalSize(adjacency, shape.data(), &shape[1]));
        double volume = 0;
        detail::together(comm(), [&] {
            require(shape[0] == shape[1],
                    "an adjacency matrix must be square, with its rows and columns divided alike");
            std::string fault;
            detail::for_each_own_row(
                adjacency, [&](PetscInt row, std::span<const PetscInt> columns, std::span<const double> weights) {
                    double& degree = state_->pi.emplace_back();
                    for (std::size_t k = 0; k < weights.size(); ++k) {
                        degree += std::abs(weights[k]);
                        if (fault.empty() && (!detail::is_finite(degree) || (weights[k] < 0 && !IsSigned)))
                            fault = concat("entry (", row, ", ", columns[k], ") has the weight ", weights[k]);
                    }
                    state_->inverse_degrees.push_back(degree > 0 ? 1 / degree : 0);
                    volume += degree;
                });
            require(fault.empty(), fault, ", but weights must be finite",
                    IsSigned ? "" : ", and negative ones need POLE");
        });
        volume = detail::reduced(comm(), volume, MPI_SUM);
        for (double& share : state_->pi) share = volume > 0 ? share / volume : 0;
        state_->in = detail::make_vector(comm(), size());
        state_->out = detail::make_vector(comm(), size());
    }

    [[nodiscard]] MPI_Comm comm() const { return detail::comm_of(state_->adjacency.get()); }
    /// This rank's rows.
    [[nodiscard]] Index size() const { return std::ssize(state_->pi); }
    [[nodiscard]] std::span<const double> stationary() const { return state_->pi; }

    void complete_sums(std::span<double> sums) const {
        MPI_Allreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), MPI_DOUBLE, MPI_SUM, comm());
    }

    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& /*workspace*/) const {
        step<false>(in, out);
    }

    template <Real Scalar>
    void apply_transpose(ConstView<Scalar> in, View<Scalar> out, Workspace& /*workspace*/) const {
        step<true>(in, out);
    }

private:
    struct State {
        OwnedMat adjacency;
        OwnedVec in;
        OwnedVec out;
        std::vector<double> pi;
        std::vector<double> inverse_degrees;
    };

    template <bool Transposed, Real Scalar>
    void step(ConstView<Scalar> in, View<Scalar> out) const {
        const std::vector<double>& inverse = state_->inverse_degrees;
        for (Index j = 0; j < in.cols(); ++j) {
            {
                const detail::Entries x(state_->in.get());
                for (Index i = 0; i < size(); ++i) x[i] = Transposed ? inverse[i] * in(i, j) : in(i, j);
            }
            detail::check(MatMult(state_->adjacency.get(), state_->in.get(), state_->out.get()));
            const detail::Entries y(state_->out.get());
            for (Index i = 0; i < size(); ++i) out(i, j) = static_cast<Scalar>(Transposed ? y[i] : inverse[i] * y[i]);
        }
    }

    std::shared_ptr<State> state_;
};

[[nodiscard]] inline MatrixWalk<false> standard_walk(Mat adjacency) { return MatrixWalk<false>(adjacency); }
[[nodiscard]] inline MatrixWalk<true> signed_walk(Mat adjacency) { return MatrixWalk<true>(adjacency); }

}  // namespace meander::distributed
