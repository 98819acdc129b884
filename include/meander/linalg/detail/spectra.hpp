/// Spectra's single-vector Lanczos, which does the least work when only a few values are wanted.
///
/// It sees one copy of a repeated eigenvalue, and may fail or return nonsense on an operator of low rank, so nothing
/// it says is taken on trust.
#pragma once

#include <exception>
#include <optional>
#include <vector>

#include <Spectra/SymEigsSolver.h>

#include <meander/core/random.hpp>
#include <meander/linalg/detail/eigenproblem.hpp>

namespace meander::detail {

/// The operator, with the values of the pairs found so far moved out of the way.
template <Real Number>
class DeflatedOperator {
public:
    using Scalar = Number;

    DeflatedOperator(Eigenproblem& problem, const Eigenpairs<Scalar>& found, double parked_value)
        : problem_(problem), found_(found), parked_value_(parked_value) {}

    [[nodiscard]] Index rows() const { return problem_.size(); }
    [[nodiscard]] Index cols() const { return problem_.size(); }

    void perform_op(const Scalar* in, Scalar* out) const {
        problem_.apply(View<const Scalar>(in, rows(), 1), View<Scalar>(out, rows(), 1));
        if (found_.values.empty()) return;
        Matrix<double> along = cross_product<Scalar>(found_.vectors, {in, rows(), 1}, problem_.workspace());
        for (Index j = 0; j < along.rows(); ++j) along(j, 0) *= parked_value_ - found_.values[j];
        multiply(found_.vectors, along, View<Scalar>(out, rows(), 1), problem_.workspace(), Update::add);
    }

private:
    Eigenproblem& problem_;
    const Eigenpairs<Scalar>& found_;
    double parked_value_;
};

template <Real Scalar>
std::optional<Eigenpairs<Scalar>> run_spectra(Eigenproblem& problem, DeflatedOperator<Scalar> op, Index count) {
    constexpr Index basis_size = 20;
    // It is slow on clustered values, which are better left to the block method.
    constexpr int most_restarts = 30;
    const EigenOptions& options = problem.options();
    const auto rule =
        options.select == Select::largest_value ? Spectra::SortRule::LargestAlge : Spectra::SortRule::LargestMagn;
    std::vector<Scalar> start(problem.size());
    set_random(View<Scalar>(start.data(), problem.size(), 1), Random(options.seed, problem.products()).bits(),
               problem.workspace());
    Spectra::SymEigsSolver<DeflatedOperator<Scalar>> solver(op, count, basis_size);
    try {
        solver.init(start.data());
        if (solver.compute(rule, std::min(most_restarts, options.max_restarts), options.tolerance / 2, rule) < count) {
            return std::nullopt;
        }
    } catch (const std::exception&) {
        if (problem.interrupted()) throw;
        checkpoint();
        return std::nullopt;
    }
    const auto values = solver.eigenvalues();
    return Eigenpairs<Scalar>{.values = {values.data(), values.data() + count},
                              .vectors = solver.eigenvectors(),
                              .method = EigenMethod::spectra};
}

/// Nothing, unless the pairs verify and a second solve from a fresh start finds no better value outside them.
template <Real Scalar>
std::optional<Eigenpairs<Scalar>> solve_with_spectra(Eigenproblem& problem) {
    const Select select = problem.options().select;
    const Eigenpairs<Scalar> none;
    auto pairs = run_spectra<Scalar>(problem, {problem, none, 0}, problem.options().count);
    if (!pairs || !problem.verify(*pairs)) return std::nullopt;
    if (pairs->values.size() == 1) return pairs;

    const double last = pairs->values.back();
    const double parked = select == Select::largest_value ? last - std::abs(last) : 0;
    const auto missed = run_spectra<Scalar>(problem, {problem, *pairs, parked}, 1);
    const bool complete =
        missed && merit(missed->values[0], select) <= merit(last, select) + problem.rule().allowed_error(last);
    return complete ? std::move(pairs) : std::nullopt;
}

}  // namespace meander::detail
