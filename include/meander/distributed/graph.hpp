/// A graph whose rows are spread over the ranks, as a PETSc matrix.
#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <numeric>
#include <vector>

#include <meander/distributed/detail/edge_share.hpp>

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
    Numbering numbering{.ids = ends};
    std::vector<PetscInt>& ids = numbering.ids;
    std::ranges::sort(ids);
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    ids.shrink_to_fit();
    for (PetscInt& end : ends) end = static_cast<PetscInt>(std::ranges::lower_bound(ids, end) - ids.begin());
    const double largest = reduced(comm, ids.empty() ? 0 : static_cast<double>(ids.back()), MPI_MAX);
    const double least = reduced(comm, ids.empty() ? largest : static_cast<double>(ids.front()), MPI_MIN);
    together(comm, [&] {
        require_memory(4 * sizeof(PetscInt) * (largest - least) / ranks_in(comm), "numbering ids that are so far apart",
                       "renumber the nodes");
    });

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

/// Merges repeats as meander::Graph does. PETSc sums the weights and the counts of each direction in turn.
inline OwnedMat assemble(MPI_Comm comm, PetscInt own_rows, EdgeShare edges) {
    auto pattern = make<OwnedMat>(MatCreate, comm);
    check(MatSetSizes(pattern.get(), own_rows, own_rows, PETSC_DETERMINE, PETSC_DETERMINE));
    check(MatSetType(pattern.get(), MATAIJ));
    const std::size_t entries = edges.ends.size();
    {
        std::vector<PetscInt> rows = std::move(edges.ends);
        std::vector<PetscInt> columns(entries);
        for (std::size_t e = 0; e < entries; ++e) columns[e] = rows[e ^ 1U];
        check(MatSetPreallocationCOO(pattern.get(), static_cast<PetscCount>(entries), rows.data(), columns.data()));
    }
    const auto sums = [&](std::size_t direction, bool count) {
        std::vector<double> values(entries);
        for (std::size_t e = direction; e < entries; e += 2)
            values[e] = count && edges.weights[e / 2] != 0 ? 1 : edges.weights[e / 2];
        check(MatSetValuesCOO(pattern.get(), values.data(), INSERT_VALUES));
        values.clear();
        for_each_own_row(pattern.get(), [&](PetscInt, auto, std::span<const double> row) {
            values.insert(values.end(), row.begin(), row.end());
        });
        return values;
    };
    const std::array<std::vector<double>, 2> weights{sums(0, false), sums(1, false)};
    const std::array<std::vector<double>, 2> counts{sums(0, true), sums(1, true)};
    std::vector<PetscInt> offsets{0};
    std::vector<PetscInt> columns;
    std::vector<double> values;
    std::size_t e = 0;
    for_each_own_row(pattern.get(), [&](PetscInt, std::span<const PetscInt> row, auto) {
        for (const PetscInt column : row) {
            const double weight =
                merged_directions({weights[0][e], weights[1][e]}, counts[0][e] > 0 && counts[1][e] > 0);
            ++e;
            if (weight == 0) continue;
            columns.push_back(column);
            values.push_back(edges.weighted ? weight : 1);
        }
        offsets.push_back(static_cast<PetscInt>(columns.size()));
    });
    pattern.reset();
    return make<OwnedMat>(MatCreateMPIAIJWithArrays, comm, own_rows, own_rows, PETSC_DETERMINE, PETSC_DETERMINE,
                          offsets.data(), columns.data(), values.data());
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
    return {detail::assemble(comm, own_rows, std::move(edges)), {own_ids.begin(), own_ids.end()}, std::move(layout)};
}

}  // namespace meander::distributed
