/// SLEPc's eigenpairs of an operator on each rank's rows, held to the same checks as on one machine: residuals are
/// measured again, and a fresh solve with the pairs moved out of the way looks for missed copies of repeated values.
#pragma once

#include <algorithm>
#include <cmath>
#include <exception>
#include <utility>
#include <vector>

#include <meander/core/detail/finite.hpp>
#include <meander/core/random.hpp>
#include <meander/distributed/petsc.hpp>
#include <meander/linalg/detail/eigenproblem.hpp>

namespace meander::distributed::detail {

class SlepcSolver {
public:
    /// Borrows the operator and the options.
    SlepcSolver(MPI_Comm comm, Index own_rows, ApplyRef<double> apply, const EigenOptions& options)
        : comm_(comm),
          rows_(own_rows),
          size_(static_cast<Index>(reduced(comm, static_cast<double>(own_rows), MPI_SUM))),
          apply_(apply),
          options_(options),
          rule_{.tolerance = options.tolerance},
          shell_(make<OwnedMat>(MatCreateShell, comm, static_cast<PetscInt>(rows_), static_cast<PetscInt>(rows_),
                                PETSC_DETERMINE, PETSC_DETERMINE, this)) {
        check(MatShellSetOperation(shell_.get(), MATOP_MULT, reinterpret_cast<void (*)()>(multiply)));
        probe();
    }
    SlepcSolver(const SlepcSolver&) = delete;
    SlepcSolver& operator=(const SlepcSolver&) = delete;
    ~SlepcSolver() = default;

    /// This rank's rows of the vectors.
    template <Real Scalar>
    [[nodiscard]] Eigenpairs<Scalar> solve() {
        const Index count = std::min(options_.count, size_);
        for (const double tightening : {0.5, 1e-3}) {
            found_.clear();
            if (count > 0) take(run(count, tightening), count);
            // One copy of each repeated value turns up in a solve, so ask for more whenever some did.
            for (Index wanted = 1; count > 1 && count < size_; wanted = std::min(2 * wanted, count)) {
                const double last = found_.back().value;
                std::vector<Pair> missed = run(wanted, tightening);
                std::erase_if(missed, [&](const Pair& pair) {
                    return merit_of(pair) <= merit(last, options_.select) + rule_.allowed_error(last);
                });
                if (missed.empty()) break;
                take(std::move(missed), count);
            }
            if (std::vector<Pair> pairs = std::exchange(found_, {}); verify(pairs))
                return finish<Scalar>(std::move(pairs));
        }
        throw NotConverged(
            concat(count, " eigenpairs did not reach the tolerance ", options_.tolerance, "; allow a larger one"));
    }

private:
    struct Pair {
        double value = 0;
        OwnedVec vector;
        double residual = 0;
    };

    [[nodiscard]] double merit_of(const Pair& pair) const { return merit(pair.value, options_.select); }

    static PetscErrorCode multiply(Mat shell, Vec in, Vec out) noexcept {
        SlepcSolver* self = nullptr;
        if (const PetscErrorCode code = MatShellGetContext(shell, static_cast<void*>(&self)); code != 0) return code;
        try {
            self->deflated_product(in, out);
            return 0;
        } catch (...) {
            self->failure_ = std::current_exception();
            return PETSC_ERR_USER;
        }
    }

    void deflated_product(Vec in, Vec out) const {
        const double* x = nullptr;
        check(VecGetArrayRead(in, &x));
        apply_({x, rows_, 1}, {Entries(out).data(), rows_, 1});
        check(VecRestoreArrayRead(in, &x));
        check(VecScale(out, scale_));
        if (found_.empty()) return;
        const double last = found_.back().value;
        const double parked = options_.select == Select::largest_value ? last - std::abs(last) : 0;
        std::vector<Vec> vectors(found_.size());
        std::ranges::transform(found_, vectors.begin(), [](const Pair& pair) { return pair.vector.get(); });
        std::vector<double> along(found_.size());
        check(VecMDot(in, static_cast<PetscInt>(vectors.size()), vectors.data(), along.data()));
        for (std::size_t j = 0; j < along.size(); ++j) along[j] *= parked - found_[j].value;
        check(VecMAXPY(out, static_cast<PetscInt>(vectors.size()), along.data(), vectors.data()));
    }

    static double dot(Vec a, Vec b) {
        double product = 0;
        check(VecDot(a, b, &product));
        return product;
    }

    static double norm(Vec vector, NormType type = NORM_2) {
        double length = 0;
        check(VecNorm(vector, type, &length));
        return length;
    }

    /// The same on any number of ranks.
    OwnedVec random_vector() {
        OwnedVec vector = make_vector(comm_, rows_);
        const std::uint64_t seed = Random(options_.seed, draws_++).bits();
        Index row = sum_before(comm_, rows_);
        for (double& entry : Entries(vector.get())) entry = 2 * Random(seed, row++).uniform() - 1;
        return vector;
    }

    [[nodiscard]] OwnedVec image_of(Vec vector) const {
        OwnedVec image = make_vector(comm_, rows_);
        deflated_product(vector, image.get());
        return image;
    }

    /// Scales the operator to about 1, measures its rounding by applying it to x and to 3x, and checks its symmetry.
    void probe() {
        const OwnedVec x = random_vector();
        const OwnedVec y = random_vector();
        const double largest = norm(image_of(x.get()).get(), NORM_INFINITY);
        require(detail::is_finite(largest), "the operator gives ", largest);
        if (largest < std::numeric_limits<double>::min()) return;
        scale_ = std::ldexp(1.0, -std::ilogb(largest));
        const OwnedVec image = image_of(x.get());
        const double asymmetry = std::abs(dot(y.get(), image.get()) - dot(x.get(), image_of(y.get()).get()));
        const double length = norm(x.get());
        check(VecScale(x.get(), 3));
        const OwnedVec error = image_of(x.get());
        check(VecAXPY(error.get(), -3, image.get()));
        const double noise = norm(error.get());
        require(asymmetry <= 1e-4 * norm(image.get()) + 100 * noise,
                "the operator is not symmetric; is the adjacency matrix?");
        rule_.rounding = std::max(std::numeric_limits<double>::epsilon() * norm(image.get()), noise) / length;
    }

    static PetscErrorCode judge(EPS /*solver*/, double value, double /*imaginary*/, double residual, double* error,
                                void* rule) {
        const auto& acceptance = *static_cast<const Acceptance*>(rule);
        *error =
            acceptance.tolerance * residual / (acceptance.allowed_residual(value) + std::numeric_limits<double>::min());
        return 0;
    }

    /// The run-time options, such as -eps_ncv, apply to the first solve; those that start with -check_ to the later
    /// ones.
    std::vector<Pair> run(Index count, double tightening) {
        together(comm_, [&] {
            report(options_.progress, found_.empty() ? "eigenvectors" : "looking for missed values", 0);
            require_memory(8.0 * static_cast<double>(rows_) * static_cast<double>(3 * count + 20),
                           "a rank's part of the eigenvectors", "use more machines");
        });
        const auto owner = make<Owned<EPS, EPSDestroy>>(EPSCreate, comm_);
        EPS solver = owner.get();
        const OwnedVec start = random_vector();
        Vec initial = start.get();
        check(EPSSetOperators(solver, shell_.get(), nullptr));
        check(EPSSetProblemType(solver, EPS_HEP));
        check(EPSSetWhichEigenpairs(
            solver, options_.select == Select::largest_value ? EPS_LARGEST_REAL : EPS_LARGEST_MAGNITUDE));
        check(EPSSetDimensions(solver, static_cast<PetscInt>(count),
                               static_cast<PetscInt>(std::min(size_, std::max(2 * count, count + 24))), PETSC_DEFAULT));
        check(EPSSetTolerances(solver, tightening * options_.tolerance, options_.max_restarts));
        check(EPSSetConvergenceTestFunction(solver, judge, &rule_, nullptr));
        check(EPSSetInitialSpace(solver, 1, &initial));
        if (!found_.empty()) check(EPSSetOptionsPrefix(solver, "check_"));
        check(EPSSetFromOptions(solver));
        const PetscErrorCode code = EPSSolve(solver);
        if (failure_) std::rethrow_exception(failure_);
        check(code);
        PetscInt converged = 0;
        check(EPSGetConverged(solver, &converged));
        if (converged < count)
            throw NotConverged(concat("only ", converged, " of ", count, " eigenpairs reached the tolerance ",
                                      options_.tolerance, "; allow a larger one, or more restarts"));
        std::vector<Pair> pairs(count);
        for (PetscInt j = 0; j < count; ++j) {
            pairs[j].vector = make_vector(comm_, rows_);
            check(EPSGetEigenpair(solver, j, &pairs[j].value, nullptr, pairs[j].vector.get(), nullptr));
            rule_.rounding =
                std::max(rule_.rounding, std::numeric_limits<double>::epsilon() * std::abs(pairs[j].value));
        }
        return pairs;
    }

    void take(std::vector<Pair> pairs, Index count) {
        std::ranges::move(pairs, std::back_inserter(found_));
        std::ranges::sort(found_, std::greater<>(),
                          [&](const Pair& pair) { return std::pair(merit_of(pair), pair.value); });
        found_.resize(count);
    }

    [[nodiscard]] bool verify(std::vector<Pair>& pairs) const {
        return std::ranges::all_of(pairs, [&](Pair& pair) {
            const OwnedVec image = image_of(pair.vector.get());
            if (std::abs(pair.value) <= rule_.resolution() / 2) pair.value = 0;
            {
                // Where the operator's row is empty, as for an isolated node, the eigenvector is exactly zero.
                const Entries x(pair.vector.get());
                const Entries y(image.get());
                for (Index i = 0; i < rows_ && pair.value != 0; ++i) x[i] = y[i] == 0 ? 0 : x[i];
            }
            check(VecAXPY(image.get(), -pair.value, pair.vector.get()));
            pair.residual = norm(image.get());
            return pair.residual <= rule_.allowed_residual(pair.value);
        });
    }

    /// The entry of largest magnitude becomes positive, as on one machine.
    template <Real Scalar>
    [[nodiscard]] Eigenpairs<Scalar> finish(std::vector<Pair> pairs) const {
        Eigenpairs<Scalar> result{.vectors = allocate_matrix<Scalar>(rows_, std::ssize(pairs))};
        for (Index j = 0; j < std::ssize(pairs); ++j) {
            std::pair<double, PetscInt> high;
            std::pair<double, PetscInt> low;
            check(VecMax(pairs[j].vector.get(), &high.second, &high.first));
            check(VecMin(pairs[j].vector.get(), &low.second, &low.first));
            const double sign = std::pair(high.first, low.second) >= std::pair(-low.first, high.second) ? 1 : -1;
            const Entries x(pairs[j].vector.get());
            for (Index i = 0; i < rows_; ++i) result.vectors(i, j) = static_cast<Scalar>(sign * x[i]);
            result.values.push_back(pairs[j].value / scale_);
            result.residuals.push_back(pairs[j].residual / scale_);
        }
        return result;
    }

    MPI_Comm comm_;
    Index rows_;
    Index size_;
    ApplyRef<double> apply_;
    const EigenOptions& options_;
    Acceptance rule_;
    OwnedMat shell_;
    double scale_ = 1;
    Index draws_ = 0;
    std::vector<Pair> found_;
    std::exception_ptr failure_;
};

}  // namespace meander::distributed::detail
