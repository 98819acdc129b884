/// Threaded operations on tall blocks. Work is cut by rows into pieces that depend on the shape alone, and partial
/// sums are added in order, so results are the same at any thread count.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/linalg/detail/gemm.hpp>
#include <meander/linalg/detail/simd.hpp>

namespace meander {
namespace detail {

/// Rows per piece of a loop that touches `cols` numbers in each: enough to outweigh handing the piece out.
[[nodiscard]] inline Index row_grain(Index cols) {
    return round_up(ceil_div(32768, std::max<Index>(cols, 1)), whole_tiles);
}

/// Runs body(i) for each row of a block with `cols` columns.
template <std::invocable<Index> Body>
void for_rows(Index rows, Index cols, Workspace& workspace, const Body& body) {
    workspace.for_ranges(rows, row_grain(cols), [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i) body(i);
    });
}

/// As Workspace::for_ranges, for a kernel(registers, begin, end) that is vectorized().
template <class Kernel>
void for_wide_ranges(Index size, Index grain, Workspace& workspace, const Kernel& kernel) {
    workspace.for_ranges(size, grain, [&](Index begin, Index end) {
        vectorized([&](auto registers) MEANDER_KERNEL { kernel(registers, begin, end); });
    });
}

/// Runs body(lanes, i, j) over a block's entries. Floats get the widest registers, so mark the body MEANDER_KERNEL.
template <Real Scalar, class Body>
void for_entries(Index rows, Index cols, Workspace& workspace, const Body& body) {
    const auto kernel = [&]<int Bytes>(Registers<Bytes>, Index begin, Index end) MEANDER_KERNEL {
        const Body own = body;  // Stores could change the caller's, for all that the compiler knows.
        for (Index i = begin; i < end; ++i)
            for_lanes<Scalar, Bytes>(cols, [&](auto lanes, Index j) MEANDER_KERNEL { own(lanes, i, j); });
    };
    if constexpr (std::same_as<Scalar, float>) {
        for_wide_ranges(rows, row_grain(cols), workspace, kernel);
    } else {
        workspace.for_ranges(rows, row_grain(cols), [&](Index begin, Index end) { kernel(Portable{}, begin, end); });
    }
}

/// `size` sums over rows: body(begin, end, sums) adds the share of its rows to sums that start at zero.
template <Real Scalar>
[[nodiscard]] std::vector<double> sum_over_rows(Index rows, Index size, Workspace& workspace,
                                                FunctionRef<void(Index begin, Index end, Scalar* sums)> body) {
    const Index most_pieces = std::clamp<Index>((Index{1} << 21) / std::max<Index>(size, 1), 8, 128);
    const Index grain = std::max<Index>(512, ceil_div(rows, most_pieces));
    const Scratch<Scalar> partial(workspace, ceil_div(rows, grain), round_up(size, 32));
    workspace.for_ranges(rows, grain, [&](Index begin, Index end) {
        Scalar* const sums = partial.row(begin / grain);
        std::fill_n(sums, size, Scalar{0});
        body(begin, end, sums);
    });
    std::vector<double> total(size);
    workspace.for_ranges(size, row_grain(partial.rows()), [&](Index begin, Index end) {
        for (Index piece = 0; piece < partial.rows(); ++piece) {
            for (Index k = begin; k < end; ++k) total[k] += partial(piece, k);
        }
    });
    return total;
}

}  // namespace detail

/// Copies a block, converting its scalar if need be.
template <class From, Real To>
void copy(View<From> from, View<To> to, Workspace& workspace) {
    detail::for_rows(to.rows(), to.cols(), workspace, [=](Index i) {
        // Narrow columns of a wide block are too far apart for the processor to fetch ahead by itself.
        const Index later = std::min(i + 16, to.rows() - 1);
        detail::prefetch(from.row(later));
        detail::prefetch(to.row(later));
        if constexpr (std::same_as<const From, const To>) {
            detail::for_lanes<To>(to.cols(),
                                  [&]<class V>(detail::Lanes<V>, Index j) { V::load(&from(i, j)).store(&to(i, j)); });
        } else {
            for (Index j = 0; j < to.cols(); ++j) to(i, j) = static_cast<To>(from(i, j));
        }
    });
}

namespace detail {

/// Row k of `to` becomes row rows[k] of `from`.
template <class From, Real To>
void gather_rows(View<From> from, std::span<const Node> rows, View<To> to) {
    for (Index k = 0; k < to.rows(); ++k) {
        std::transform(from.row(rows[k]), from.row(rows[k]) + to.cols(), to.row(k),
                       [](From value) { return static_cast<To>(value); });
    }
}

template <Real Scalar>
void set_zero(View<Scalar> block, Workspace& workspace) {
    for_rows(block.rows(), block.cols(), workspace, [=](Index i) {
        detail::for_lanes<Scalar>(block.cols(),
                                  [&]<class V>(detail::Lanes<V>, Index j) { V::all(0).store(&block(i, j)); });
    });
}

/// Fills a block with numbers uniform on [-1, 1).
template <Real Scalar>
void set_random(View<Scalar> block, std::uint64_t seed, Workspace& workspace);

}  // namespace detail

/// out = alpha x + beta y. `out` may be x or y.
template <Real Scalar>
void combine(double alpha, ConstView<Scalar> x, double beta, ConstView<Scalar> y, View<Scalar> out,
             Workspace& workspace);

namespace detail {

/// out = diag(factors) in. `out` may be `in`.
template <Real Scalar>
void scale_rows(std::span<const double> factors, ConstView<Scalar> in, View<Scalar> out, Workspace& workspace);

/// block = block diag(factors)
template <Real Scalar>
void scale_columns(View<Scalar> block, std::span<const double> factors, Workspace& workspace);

/// weights^T block
template <Real Scalar>
[[nodiscard]] std::vector<double> weighted_column_sums(std::span<const double> weights, View<const Scalar> block,
                                                       Workspace& workspace);

/// The dot product of each column of `a` with the same column of `b`, in double precision.
template <Real Scalar>
[[nodiscard]] std::vector<double> column_dots(ConstView<Scalar> a, ConstView<Scalar> b, Workspace& workspace);

}  // namespace detail

/// Updates `out` with tall * small. `out` must not overlap either.
template <Real Scalar>
void multiply(ConstView<Scalar> tall, ConstView<Scalar> small, View<Scalar> out, Workspace& workspace,
              Update update = Update::assign);

namespace detail {

/// Overwrites the first small.cols() columns of `tall` with tall * small, without a second tall block.
template <Real Scalar>
void multiply_in_place(View<Scalar> tall, ConstView<Scalar> small, Workspace& workspace);

/// a^T b for two tall blocks.
template <Real Scalar>
[[nodiscard]] Matrix<double> cross_product(ConstView<Scalar> a, ConstView<Scalar> b, Workspace& workspace);

}  // namespace detail

/// The transpose of a small matrix, in any precision.
template <Real To, class From>
[[nodiscard]] Matrix<To> transposed(View<From> from) {
    Matrix<To> to(from.cols(), from.rows());
    for (Index i = 0; i < from.rows(); ++i) {
        for (Index j = 0; j < from.cols(); ++j) to(j, i) = static_cast<To>(from(i, j));
    }
    return to;
}

/// Scales each row to one length, but leaves rows of zeros.
template <Real Scalar>
void normalize_rows(View<Scalar> block, Workspace& workspace, double length = 1);

/// A copy in another precision.
template <Real To, class From>
[[nodiscard]] Matrix<To> converted(View<From> from, Workspace& workspace) {
    Matrix<To> to = detail::allocate_matrix<To>(from.rows(), from.cols());
    copy(from, view(to), workspace);
    return to;
}

namespace detail {

/// Fills a block of either precision by code for floats.
template <Real Scalar>
void through_floats(View<Scalar> out, Workspace& workspace, FunctionRef<void(View<float>)> fill) {
    if constexpr (std::same_as<Scalar, float>) {
        fill(out);
    } else {
        const Scratch<float> narrow(workspace, out.rows(), out.cols());
        fill(narrow);
        copy(narrow, out, workspace);
    }
}

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/linalg/detail/dense.ipp>
#endif
