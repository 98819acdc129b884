/// Block Lanczos with thick restarts (Wu and Simon, 2000) and full reorthogonalisation.
///
/// It needs more operator applications than the single-vector method, but each pass over the graph and over the basis
/// then serves a whole block, which turns work bound by memory into work bound by arithmetic.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include <meander/linalg/detail/eigenproblem.hpp>
#include <meander/linalg/detail/filtered_subspace.hpp>
#include <meander/linalg/detail/orthonormalize.hpp>
#include <meander/linalg/detail/small_eigen.hpp>

namespace meander::detail {

struct LanczosShape {
    Index width;
    /// Ritz vectors kept at a restart. Those beyond the wanted ones widen the gap that convergence depends on.
    Index keep;
    Index capacity;

    LanczosShape(Index count, Index block_width)
        : width(block_width),
          keep(round_up(count + std::max<Index>(count / 4, 8), 16)),
          capacity(keep + width * std::max<Index>(ceil_div(keep, width), width > 16 ? 4 : 6)) {}

    /// An odd number of cache lines, so that a column of the basis spreads over all the cache's sets.
    [[nodiscard]] Index stride() const { return 16 * (ceil_div(capacity, 16) / 2 * 2 + 1); }
};

template <Real Scalar>
class BlockLanczos {
public:
    /// With `cluster`, it stops if the wanted values are_clustered(), and leaves the last one's merit there.
    BlockLanczos(Eigenproblem& problem, LanczosShape shape, double* cluster = nullptr)
        : problem_(problem),
          workspace_(problem.workspace()),
          cluster_(cluster),
          shape_(shape),
          count_(problem.options().count),
          random_(problem.options().seed, shape.width),
          storage_(allocate_basis(problem.size(), shape, count_)),
          basis_(storage_.data(), problem.size(), shape.capacity, shape.stride()),
          projected_(shape.capacity, shape.capacity) {}

    /// The vectors, whose values are left for verification to measure. Nothing if it stopped early.
    std::optional<Eigenpairs<Scalar>> solve() {
        const std::optional<Ritz> ritz = iterate();
        if (!ritz) return std::nullopt;
        workspace_.trim();
        Eigenpairs<Scalar> pairs{.values = std::vector<double>(count_),
                                 .vectors = allocate_matrix<Scalar>(basis_.rows(), count_),
                                 .method = EigenMethod::block_lanczos};
        copy(basis_.left_cols(locked_), view(pairs.vectors).left_cols(locked_), workspace_);
        multiply(active(), view(ritz->coordinates).left_cols(count_ - locked_),
                 view(pairs.vectors).middle_cols(locked_, count_ - locked_), workspace_);
        return pairs;
    }

private:
    /// The best pairs in the active part of the basis.
    struct Ritz {
        std::vector<double> values;
        Matrix<Scalar> coordinates;
        /// The largest ratio of a wanted pair's residual to its target.
        double shortfall;
        /// How many of the first pairs are so accurate that leaving them as they are harms no other.
        Index finished;
    };

    [[nodiscard]] View<Scalar> active() const { return basis_.middle_cols(locked_, size_ - locked_); }

    static Buffer<Scalar> allocate_basis(Index rows, LanczosShape shape, Index count) {
        require_memory(static_cast<double>(rows) * static_cast<double>((shape.stride() + count) * sizeof(Scalar)),
                       concat("finding ", count, " eigenvectors of size ", rows), "ask for fewer dimensions");
        return Buffer<Scalar>(rows * shape.stride());
    }

    std::optional<Ritz> iterate() {
        const Scratch<Scalar> first(workspace_, basis_.rows(), shape_.width);
        const Scratch<Scalar> second(workspace_, basis_.rows(), shape_.width);
        View<Scalar> block = first;
        View<Scalar> next = second;
        start(block);
        Index steps_to_check = shape_.capacity;
        for (int restarts = 0; restarts <= problem_.options().max_restarts;) {
            const Matrix<double> rest_gram = extend(block, next);
            std::swap(block, next);
            const bool full = size_ + shape_.width > shape_.capacity;
            if (--steps_to_check > 0 && !full) continue;
            Ritz ritz = rayleigh_ritz(rest_gram);
            if (ritz.shortfall <= 1) return ritz;
            steps_to_check = steps_worth_waiting(ritz.shortfall);
            if (full && restarts >= 1 && too_coarse_for(ritz.values[count_ - locked_ - 1])) break;
            if (full && cluster_ != nullptr && restarts >= 2) {
                std::vector<double> merits;
                for (Index j = 0; j < count_; ++j)
                    merits.push_back(
                        merit(j < locked_ ? projected_(j, j) : ritz.values[j - locked_], problem_.options().select));
                if (are_clustered(merits)) *cluster_ = merits.back();
                if (*cluster_ > 0) break;
            }
            if (full) {
                restart(ritz);
                ++restarts;
            }
        }
        return std::nullopt;
    }

    /// Beside a hub's huge value, single precision cannot resolve the small ones, however long it goes on.
    [[nodiscard]] bool too_coarse_for(double value) const {
        return std::same_as<Scalar, float> && value > 0 &&
               problem_.rounding<float>() > 2 * problem_.rule().allowed_residual(value);
    }

    void start(View<Scalar> block) {
        set_random(block, random_.bits(), workspace_);
        if (const View<const float> guess = problem_.options().guess; guess.cols() > 0) {
            // Mixtures of the guess, with a trace of noise so that directions missing from it can still be found.
            const Scratch<float> weights(workspace_, guess.cols(), block.cols());
            const Scratch<float> mixtures(workspace_, block.rows(), block.cols());
            const Scratch<Scalar> widened(workspace_, block.rows(), block.cols());
            set_random(weights, random_.bits(), workspace_);
            multiply(guess, weights, mixtures, workspace_);
            copy(mixtures, widened, workspace_);
            const double length = std::sqrt(column_dots<Scalar>(widened, widened, workspace_)[0]);
            const double noise = 0.03 / std::sqrt(static_cast<double>(block.rows()));
            if (length > 0) combine(1 / length, widened, noise, block, block, workspace_);
        }
        orthonormalize(basis_.left_cols(0), block, random_, workspace_);
    }

    /// Appends `block` to the basis, and leaves the following block in `next`.
    Matrix<double> extend(View<Scalar> block, View<Scalar> next) {
        const Index position = size_;
        copy(block, basis_.middle_cols(position, shape_.width), workspace_);
        size_ += shape_.width;
        problem_.apply(block, next);
        // Taking out the few large terms first leaves little to cancel, so one pass over the whole basis is enough.
        const Matrix<double> large = project_out(basis_.middle_cols(coupled_, size_ - coupled_), next, workspace_);
        BlockParts parts = orthonormalize(basis_.left_cols(size_), next, random_, workspace_,
                                          {.noise = problem_.rounding<Scalar>() / 16, .ignorable = ignorable_});
        for (Index i = 0; i < size_; ++i) {
            for (Index j = 0; j < shape_.width; ++j) {
                projected_(i, position + j) = parts.along_basis(i, j) + (i >= coupled_ ? large(i - coupled_, j) : 0);
            }
        }
        coupled_ = position;
        return std::move(parts.rest_gram);
    }

    Ritz rayleigh_ritz(View<const double> rest_gram) {
        const SmallEigensolver small(
            view(projected_).middle_rows(locked_, size_ - locked_).middle_cols(locked_, size_ - locked_));
        problem_.observe(small.values());
        const Select select = problem_.options().select;
        const std::vector<Index> wanted = most_wanted(small.values(), select, shape_.keep - locked_);
        const Index open = count_ - locked_;
        for (Index j = 0; j < locked_; ++j) {
            if (merit(projected_(j, j), select) >= merit(small.values()[wanted[open]], select)) continue;
            locked_ = 0;  // Better values have turned up since.
            return rayleigh_ritz(rest_gram);
        }
        const Matrix<double> coordinates = small.vectors(wanted, workspace_);
        Ritz ritz{.values = {},
                  .coordinates = converted<Scalar>(view(coordinates), workspace_),
                  .shortfall = 0,
                  .finished = 0};
        for (const Index position : wanted) ritz.values.push_back(small.values()[position]);

        // Only the last block's image leaves the basis, so its Gram matrix gives every residual.
        const View<const double> last = view(coordinates).middle_rows(coordinates.rows() - shape_.width, shape_.width);
        const Scratch<double> images(workspace_, last.rows(), last.cols());
        multiply(rest_gram, last, images, workspace_);
        const std::vector<double> squares = column_dots<double>(last, images, workspace_);
        // The wanted value nearest to zero bears the least error. If the last is negative, that may be zero itself.
        const double least = std::max(0.0, merit(ritz.values[open - 1], select));
        const double harmless = 0.02 * problem_.rule().allowed_residual(least);
        // A part of the next block along the basis comes back in the residuals, enlarged by up to the range of values.
        ignorable_ = problem_.norm() > 0
                         ? std::min(1e-5, 0.1 * problem_.options().tolerance * least / problem_.norm()) * least / 2
                         : 0;
        auto done = static_cast<double>(locked_);
        for (Index j = 0; j < open; ++j) {
            const double residual = std::sqrt(std::max(squares[j], 0.0));
            if (ritz.finished == j && j + 1 < open && residual <= harmless) ++ritz.finished;
            // The margin leaves room for rounding when the residuals are measured afterwards.
            const double target =
                std::max(0.9 * problem_.rule().allowed_residual(ritz.values[j]), problem_.rounding<Scalar>());
            const double shortfall = residual <= target ? 1 : residual / target;
            ritz.shortfall = std::max(ritz.shortfall, shortfall);
            done += std::max(0.0, 1 + std::log(shortfall) / std::log(problem_.options().tolerance));
        }
        problem_.advance_progress(std::pow(done / static_cast<double>(count_), 2));
        return ritz;
    }

    /// Residuals seldom fall by more than half in a step, and on a small graph a check costs several steps.
    [[nodiscard]] Index steps_worth_waiting(double shortfall) const {
        const Index check_cost = 4 * active().cols() * active().cols() / (basis_.rows() * shape_.width);
        return std::max(check_cost, static_cast<Index>(std::ceil(std::log2(std::min(shortfall, 1e30)))));
    }

    void restart(const Ritz& ritz) {
        multiply_in_place(active(), ritz.coordinates, workspace_);
        size_ = shape_.keep;
        for (Index i = 0; i < size_; ++i) {
            for (Index j = i + 1; j < size_; ++j) projected_(i, j) = 0;
            if (i >= locked_) projected_(i, i) = ritz.values[i - locked_];
        }
        coupled_ = locked_;
        locked_ += ritz.finished / 16 * 16;  // Whole cache lines keep the kernels on their fast path.
    }

    Eigenproblem& problem_;
    Workspace& workspace_;
    double* cluster_;
    LanczosShape shape_;
    Index count_;
    Random random_;
    Buffer<Scalar> storage_;
    View<Scalar> basis_;
    /// The upper triangle of basis^T A basis.
    Matrix<double> projected_;
    double ignorable_ = 0;
    Index size_ = 0;
    /// The first basis vectors are finished eigenvectors, which restarts pass over.
    Index locked_ = 0;
    /// The first basis vector that the next block's image has a part along, in exact arithmetic.
    Index coupled_ = 0;
};

}  // namespace meander::detail
