/// A rank's rows of a PETSc matrix on meander's own kernel. The other ranks' rows of a block that they need, the halo,
/// come in one message from each.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <meander/distributed/petsc.hpp>
#include <meander/linalg/sparse.hpp>

namespace meander::distributed::detail {

/// Numbers some of the integers from 0 in ascending order, with a bit for each.
class Ranks {
public:
    explicit Ranks(Index size) : words_(ceil_div(size, 64)), before_(words_.size() + 1) {}

    void mark(Index k) { words_[k / 64] |= std::uint64_t{1} << (k % 64); }

    /// Call it after the last mark. Returns those that are marked.
    std::vector<PetscInt> finish() {
        std::vector<PetscInt> marked;
        for (std::size_t w = 0; w < words_.size(); ++w) {
            for (std::uint64_t bits = words_[w]; bits != 0; bits &= bits - 1)
                marked.push_back(static_cast<PetscInt>(64 * w + std::countr_zero(bits)));
            before_[w + 1] = static_cast<Node>(marked.size());
        }
        return marked;
    }

    [[nodiscard]] Node operator[](Index k) const {
        return before_[k / 64] + std::popcount(words_[k / 64] & ((std::uint64_t{1} << (k % 64)) - 1));
    }

private:
    std::vector<std::uint64_t> words_;
    std::vector<Node> before_;
};

class HaloMatrix {
public:
    /// Copies the entries, each as weight(entry).
    HaloMatrix(Mat matrix, FunctionRef<double(double)> weight) : comm_(comm_of(matrix)) {
        const PetscInt* firsts = nullptr;
        check(MatGetOwnershipRanges(matrix, &firsts));
        const int ranks = ranks_in(comm_);
        const PetscInt first = firsts[rank_in(comm_)];
        rows_ = firsts[rank_in(comm_) + 1] - first;
        Ranks needed(firsts[ranks]);
        Index entries = 0;
        for (Index row = first; row < first + rows_; ++row) needed.mark(row);
        for_each_own_row(matrix, [&](PetscInt, std::span<const PetscInt> columns, auto) {
            for (const PetscInt column : columns) needed.mark(column);
            entries += std::ssize(columns);
        });
        const std::vector<PetscInt> columns = needed.finish();
        std::vector<std::vector<PetscInt>> wanted(ranks);
        for (int r = 0; const PetscInt column : columns) {
            while (column >= firsts[r + 1]) ++r;
            if (r != rank_in(comm_)) wanted[r].push_back(column - firsts[r]);
        }
        for (const std::vector<PetscInt>& each : wanted) receiving_.push_back(static_cast<int>(each.size()));
        asked_ = exchanged(comm_, std::move(wanted), &sending_);

        // The own rows come first, and then the halo.
        const Node own = rows_ > 0 ? needed[first] : 0;
        const auto local = std::make_shared<SparseMatrix>(rows_, std::ssize(columns));
        local->resizeNonZeros(entries);
        Node filled = 0;
        for_each_own_row(matrix, [&](PetscInt row, std::span<const PetscInt> theirs, std::span<const double> values) {
            for (std::size_t k = 0; k < theirs.size(); ++k, ++filled) {
                const Node place = needed[theirs[k]];
                local->innerIndexPtr()[filled] = static_cast<Node>(place < own           ? place + rows_
                                                                   : place < own + rows_ ? place - own
                                                                                         : place);
                local->valuePtr()[filled] = weight(values[k]);
            }
            local->outerIndexPtr()[row - first + 1] = filled;
        });
        local_ = local;
        product_.emplace(local_);
    }

    /// out = diag(row_factors) * matrix * in
    template <Real Scalar>
    void apply(ConstView<Scalar> in, View<Scalar> out, Workspace& workspace,
               std::span<const double> row_factors = {}) const {
        if (local_->cols() == rows_ && asked_.empty()) {
            product_->apply(in, out, workspace, row_factors);
            return;
        }
        const Scratch<Scalar> whole(workspace, local_->cols(), in.cols());
        const Scratch<Scalar> outgoing(workspace, std::ssize(asked_), in.cols());
        for (Index k = 0; k < outgoing.rows(); ++k) std::copy_n(in.row(asked_[k]), in.cols(), outgoing.row(k));
        std::vector<const Scalar*> starts;
        for (Index passed = 0; const int count : sending_)
            starts.push_back(outgoing.row(std::exchange(passed, passed + count)));
        exchange(comm_, starts, sending_, whole.row(rows_), receiving_, in.cols());
        copy(in, whole.middle_rows(0, rows_), workspace);
        product_->apply(whole, out, workspace, row_factors);
    }

private:
    MPI_Comm comm_;
    Index rows_ = 0;
    std::shared_ptr<const SparseMatrix> local_;
    std::optional<SparseOperator> product_;
    /// The own rows that the other ranks need, rank by rank.
    std::vector<PetscInt> asked_;
    std::vector<int> sending_;
    std::vector<int> receiving_;
};

}  // namespace meander::distributed::detail
