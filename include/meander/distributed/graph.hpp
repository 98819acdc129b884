/// A graph whose rows are spread over the ranks, as a PETSc matrix.
#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <numeric>
#include <vector>

#include <meander/distributed/detail/edge_share.hpp>
#include <meander/distributed/detail/halo.hpp>

namespace meander::distributed {

struct Graph {
    /// Symmetric. Rows are in the order of their ids, and each rank has about as many entries.
    OwnedMat adjacency;
    /// Of this rank's rows.
    std::vector<PetscInt> ids;
    /// Which column held the weights, and whether there was a header, for people.
    std::string layout;
};

namespace detail {

/// The ids that one rank has seen, ascending, and the row of each.
struct Numbering {
    std::vector<PetscInt> ids{};
    std::vector<PetscInt> rows{};
    PetscInt size = 0;
};

/// Replaces each end by its position among the ids that this rank has seen.
inline Numbering number_nodes(MPI_Comm comm, std::vector<PetscInt>& ends) {
    using OwnedSet = Owned<IS, ISDestroy>;
    const double largest = reduced(comm, ends.empty() ? 0 : static_cast<double>(std::ranges::max(ends)), MPI_MAX);
    const double least = reduced(comm, ends.empty() ? largest : static_cast<double>(std::ranges::min(ends)), MPI_MIN);
    together(comm, [&] {
        require_memory((0.2 + 4.0 * sizeof(PetscInt) / ranks_in(comm)) * (largest - least),
                       "numbering ids that are so far apart", "renumber the nodes");
    });
    const auto first = static_cast<PetscInt>(least);
    Ranks seen(static_cast<Index>(largest - least) + 1);
    for (const PetscInt end : ends) seen.mark(end - first);
    Numbering numbering{.ids = seen.finish()};
    std::vector<PetscInt>& ids = numbering.ids;
    for (PetscInt& id : ids) id += first;
    for (PetscInt& end : ends) end = seen[end - first];

    const auto given =
        make<OwnedSet>(ISCreateGeneral, comm, static_cast<PetscInt>(ids.size()), ids.data(), PETSC_USE_POINTER);
    const auto renumbered = make<OwnedSet>(ISRenumber, given.get(), nullptr, &numbering.size);
    const PetscInt* rows = nullptr;
    check(ISGetIndices(renumbered.get(), &rows));
    numbering.rows.assign(rows, rows + ids.size());
    check(ISRestoreIndices(renumbered.get(), &rows));
    return numbering;
}

inline OwnedVec gathered(MPI_Comm comm, PetscInt own_rows, const Numbering& numbering,
                         const std::vector<double>& values, InsertMode mode) {
    auto vector = make<OwnedVec>(VecCreateMPI, comm, own_rows, numbering.size);
    check(VecSetValues(vector.get(), static_cast<PetscInt>(values.size()), numbering.rows.data(), values.data(), mode));
    check(VecAssemblyBegin(vector.get()));
    check(VecAssemblyEnd(vector.get()));
    return vector;
}

/// How many rows this rank gets. A row also counts as a few entries, for its part of the solver's basis.
inline PetscInt balanced_rows(MPI_Comm comm, const Numbering& numbering, const std::vector<PetscInt>& ends) {
    constexpr Index entries_per_row = 4;
    std::vector<double> counts(numbering.ids.size());
    for (const PetscInt end : ends) ++counts[end];
    const OwnedVec vector = gathered(comm, PETSC_DECIDE, numbering, counts, ADD_VALUES);
    const Entries degrees(vector.get());
    const double own =
        std::accumulate(degrees.begin(), degrees.end(), static_cast<double>(entries_per_row * std::ssize(degrees)));
    const double each = reduced(comm, own, MPI_SUM) / ranks_in(comm);
    if (2 * each > static_cast<double>(std::numeric_limits<PetscInt>::max()))
        throw TooLarge(
            concat("each rank would hold ", each, " entries, too many for the indices of this PETSc; use more ranks"));
    auto passed = static_cast<double>(sum_before(comm, static_cast<Index>(own)));
    std::vector<PetscInt> rows(ranks_in(comm));
    for (const double degree : degrees) {
        ++rows[std::min(static_cast<int>((passed + degree / 2) / each), ranks_in(comm) - 1)];
        passed += degree + entries_per_row;
    }
    MPI_Allreduce(MPI_IN_PLACE, rows.data(), ranks_in(comm), MPIU_INT, MPI_SUM, comm);
    return rows[rank_in(comm)];
}

/// Each edge goes to the owners of its two ends, which merge repeats as one machine does.
inline OwnedMat assemble(MPI_Comm comm, PetscInt own_rows, PetscInt size, EdgeShare edges) {
    const int ranks = ranks_in(comm);
    std::vector<PetscInt> lasts(ranks);
    MPI_Allgather(&own_rows, 1, MPIU_INT, lasts.data(), 1, MPIU_INT, comm);
    std::partial_sum(lasts.begin(), lasts.end(), lasts.begin());
    const PetscInt first = lasts[rank_in(comm)] - own_rows;
    std::vector<std::vector<std::array<PetscInt, 2>>> pairs(ranks);
    std::vector<std::vector<double>> weights(ranks);
    for (std::size_t e = 0; 2 * e < edges.ends.size(); ++e) {
        const std::array ends{edges.ends[2 * e], edges.ends[2 * e + 1]};
        const auto owner = [&](PetscInt row) { return std::ranges::upper_bound(lasts, row) - lasts.begin(); };
        const std::array owners{owner(ends[0]), owner(ends[1])};
        for (std::size_t k = 0; k < (owners[0] == owners[1] ? 1U : 2U); ++k) {
            pairs[owners[k]].push_back(ends);
            if (edges.weighted) weights[owners[k]].push_back(edges.weights[e]);
        }
    }
    edges = {};
    EdgeList list{.weights = exchanged(comm, std::move(weights))};
    Ranks local(size);
    std::vector<PetscInt> rows;
    {
        const auto received = exchanged(comm, std::move(pairs));
        for (Index row = first; row < first + own_rows; ++row) local.mark(row);
        for (const auto& ends : received) std::ranges::for_each(ends, [&](PetscInt end) { local.mark(end); });
        rows = local.finish();
        list.pairs.reserve(received.size());
        for (const auto [source, target] : received) list.pairs.push_back({local[source], local[target]});
    }
    SparseMatrix merged;
    together(comm, [&] {
        Workspace workspace(1);
        meander::detail::assemble(std::ssize(rows), {&list, 1}, Direction::undirected, merged, workspace);
    });
    list = {};
    const Node* const own = merged.outerIndexPtr() + (own_rows > 0 ? local[first] : 0);
    std::vector<PetscInt> offsets(own_rows + 1);
    std::transform(own, own + own_rows + 1, offsets.begin(), [&](Node offset) { return offset - own[0]; });
    std::vector<PetscInt> columns(offsets.back());
    std::transform(merged.innerIndexPtr() + own[0], merged.innerIndexPtr() + own[own_rows], columns.begin(),
                   [&](Node v) { return rows[v]; });
    return make<OwnedMat>(MatCreateMPIAIJWithArrays, comm, own_rows, own_rows, PETSC_DETERMINE, PETSC_DETERMINE,
                          offsets.data(), columns.data(), merged.valuePtr() + own[0]);
}

}  // namespace detail

/// Each rank reads its share of a plain edge list with integer ids, which need not be consecutive. The graph is the one
/// that meander::read_graph gives. Like every function here, all ranks of the communicator must call it.
[[nodiscard]] inline Graph read_graph(MPI_Comm comm, const std::filesystem::path& path,
                                      const ReadOptions& options = {}) {
    detail::EdgeShare edges = detail::read_share(comm, path, options);
    const detail::Numbering numbering = detail::number_nodes(comm, edges.ends);
    const PetscInt own_rows = detail::balanced_rows(comm, numbering, edges.ends);
    for (PetscInt& end : edges.ends) end = numbering.rows[end];
    const OwnedVec ids =
        detail::gathered(comm, own_rows, numbering, {numbering.ids.begin(), numbering.ids.end()}, INSERT_VALUES);
    const detail::Entries own_ids(ids.get());
    std::string layout = edges.layout;
    return {detail::assemble(comm, own_rows, numbering.size, std::move(edges)),
            {own_ids.begin(), own_ids.end()},
            std::move(layout)};
}

}  // namespace meander::distributed
