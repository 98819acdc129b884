/// Owning handles for PETSc's objects, and errors that reach every rank.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <exception>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include <slepceps.h>

#include <meander/core/error.hpp>
#include <meander/core/workspace.hpp>

namespace meander::distributed {

static_assert(std::same_as<PetscScalar, double>, "meander needs a PETSc with real numbers in double precision");

/// A failure within PETSc or MPI. Unlike every other meander::Error here, it may have happened on this rank alone, so
/// the others may be waiting: call MPI_Abort.
class EngineError : public Error {
public:
    using Error::Error;
};

namespace detail {

using namespace meander::detail;

inline void check(PetscErrorCode code) {
    if (code == 0) return;
    const char* text = nullptr;
    // Later releases of PETSc make it const.
    const char* specific = nullptr;
    [&]<class Text>(PetscErrorCode (*message_of)(PetscErrorCode, const char**, Text**)) {
        Text* own = nullptr;
        message_of(code, &text, &own);
        specific = own;
    }(PetscErrorMessage);
    throw EngineError(concat("PETSc: ", text != nullptr ? text : "error", ": ", specific != nullptr ? specific : ""));
}

template <class Handle, PetscErrorCode (*Destroy)(Handle*)>
struct Destroyer {
    void operator()(Handle handle) const { Destroy(&handle); }
};

template <class Handle, PetscErrorCode (*Destroy)(Handle*)>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Handle, Destroy>>;

/// Calls a PETSc function whose last parameter receives a new object.
template <class Owner, class Function, class... Arguments>
    requires std::invocable<Function, Arguments..., typename Owner::pointer*>
Owner make(Function function, Arguments... arguments) {
    typename Owner::pointer handle = nullptr;
    check(function(arguments..., &handle));
    return Owner(handle);
}

inline int rank_in(MPI_Comm comm) {
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

inline int ranks_in(MPI_Comm comm) {
    int count = 0;
    MPI_Comm_size(comm, &count);
    return count;
}

inline double reduced(MPI_Comm comm, double value, MPI_Op operation) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, comm);
    return value;
}

/// Over the ranks before this one.
inline Index sum_before(MPI_Comm comm, Index value) {
    std::int64_t total = value;
    MPI_Scan(MPI_IN_PLACE, &total, 1, MPI_INT64_T, MPI_SUM, comm);
    return total - value;
}

inline constexpr int exchange_tag = 7;

/// Sends sending[r] items of `width` values from starts[r] to each rank r, and receives theirs one after another.
template <class T>
    requires std::is_trivially_copyable_v<T>
void exchange(MPI_Comm comm, const std::vector<const T*>& starts, std::span<const int> sending, T* into,
              std::span<const int> receiving, Index width) {
    MPI_Datatype item = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(static_cast<int>(width * sizeof(T)), MPI_BYTE, &item);
    MPI_Type_commit(&item);
    std::vector<MPI_Request> requests;
    for (int r = 0; r < ranks_in(comm); into += width * receiving[r++]) {
        if (receiving[r] > 0) MPI_Irecv(into, receiving[r], item, r, exchange_tag, comm, &requests.emplace_back());
        if (sending[r] > 0) MPI_Isend(starts[r], sending[r], item, r, exchange_tag, comm, &requests.emplace_back());
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
    MPI_Type_free(&item);
}

/// Sends parts[r] to rank r, and returns what all have sent here, in their order. `counts` gets how many each has.
template <class T>
    requires std::is_trivially_copyable_v<T>
std::vector<T> exchanged(MPI_Comm comm, std::vector<std::vector<T>> parts, std::vector<int>* counts = nullptr) {
    const int ranks = ranks_in(comm);
    std::vector<int> sending(ranks);
    std::vector<int> receiving(ranks);
    for (int r = 0; r < ranks; ++r) sending[r] = static_cast<int>(parts[r].size());
    MPI_Alltoall(sending.data(), 1, MPI_INT, receiving.data(), 1, MPI_INT, comm);
    if (counts != nullptr) *counts = receiving;
    if (ranks == 1) return std::move(parts[0]);
    std::vector<T> received(std::accumulate(receiving.begin(), receiving.end(), Index{0}));
    std::vector<const T*> starts(ranks);
    std::ranges::transform(parts, starts.begin(), [](const std::vector<T>& part) { return part.data(); });
    exchange(comm, starts, sending, received.data(), receiving, 1);
    return received;
}

inline void broadcast(MPI_Comm comm, std::string& text, int root) {
    auto length = static_cast<int>(text.size());
    MPI_Bcast(&length, 1, MPI_INT, root, comm);
    text.resize(length);
    MPI_Bcast(text.data(), length, MPI_CHAR, root, comm);
}

/// Runs work that does not communicate. If it throws on any rank, all throw what the lowest such rank did.
inline void together(MPI_Comm comm, FunctionRef<void()> work) {
    // The first letter carries the type.
    std::string failure;
    try {
        work();
    } catch (const FileError& error) {
        failure = concat('F', error.what());
    } catch (const TooLarge& error) {
        failure = concat('L', error.what());
    } catch (const Cancelled&) {
        failure = "C";
    } catch (const std::bad_alloc&) {
        failure = "Lout of memory; use more machines";
    } catch (const std::exception& error) {
        failure = concat('I', error.what());
    }
    const auto first = static_cast<int>(reduced(comm, failure.empty() ? ranks_in(comm) : rank_in(comm), MPI_MIN));
    if (first == ranks_in(comm)) return;
    broadcast(comm, failure, first);
    switch (failure[0]) {
        case 'F':
            throw FileError(failure.substr(1));
        case 'L':
            throw TooLarge(failure.substr(1));
        case 'C':
            throw Cancelled();
        default:
            throw InvalidInput(failure.substr(1));
    }
}

}  // namespace detail

using OwnedMat = detail::Owned<Mat, MatDestroy>;
using OwnedVec = detail::Owned<Vec, VecDestroy>;

namespace detail {

inline MPI_Comm comm_of(Mat matrix) { return PetscObjectComm(reinterpret_cast<PetscObject>(matrix)); }

inline OwnedVec make_vector(MPI_Comm comm, Index own_rows) {
    return make<OwnedVec>(VecCreateMPI, comm, static_cast<PetscInt>(own_rows), PETSC_DETERMINE);
}

/// This rank's entries of a vector, for as long as it lives.
class Entries : public std::span<double> {
public:
    explicit Entries(Vec vector) : vector_(vector) {
        PetscInt size = 0;
        check(VecGetLocalSize(vector, &size));
        check(VecGetArray(vector, &array_));
        std::span<double>::operator=({array_, static_cast<std::size_t>(size)});
    }
    Entries(const Entries&) = delete;
    Entries& operator=(const Entries&) = delete;
    ~Entries() { VecRestoreArray(vector_, &array_); }

private:
    Vec vector_;
    double* array_ = nullptr;
};

/// Calls visit(row, columns, values) for each of this rank's rows, numbered as in the whole matrix.
inline void for_each_own_row(Mat matrix,
                             FunctionRef<void(PetscInt, std::span<const PetscInt>, std::span<const double>)> visit) {
    PetscInt first = 0;
    PetscInt last = 0;
    check(MatGetOwnershipRange(matrix, &first, &last));
    for (PetscInt row = first; row < last; ++row) {
        PetscInt count = 0;
        const PetscInt* columns = nullptr;
        const double* values = nullptr;
        check(MatGetRow(matrix, row, &count, &columns, &values));
        visit(row, {columns, columns + count}, {values, values + count});
        check(MatRestoreRow(matrix, row, &count, &columns, &values));
    }
}

}  // namespace detail
}  // namespace meander::distributed
