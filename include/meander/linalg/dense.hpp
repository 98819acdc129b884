/// Threaded operations on tall blocks. Work is cut by rows into pieces that depend on the shape alone, and partial
/// sums are added in order, so results are the same at any thread count.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

#include <meander/core/random.hpp>
#include <meander/core/workspace.hpp>
#include <meander/linalg/detail/gemm.hpp>
#include <meander/linalg/view.hpp>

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
void set_random(View<Scalar> block, std::uint64_t seed, Workspace& workspace) {
    for_rows(block.rows(), block.cols(), workspace, [=](Index i) {
        Random random(seed, i);
        for (Index j = 0; j < block.cols(); ++j) block(i, j) = static_cast<Scalar>(2 * random.uniform() - 1);
    });
}

}  // namespace detail

/// out = alpha x + beta y. `out` may be x or y.
template <Real Scalar>
void combine(double alpha, ConstView<Scalar> x, double beta, ConstView<Scalar> y, View<Scalar> out,
             Workspace& workspace) {
    const auto a = static_cast<Scalar>(alpha);
    const auto b = static_cast<Scalar>(beta);
    detail::for_entries<Scalar>(out.rows(), out.cols(), workspace,
                                [=]<class V>(detail::Lanes<V>, Index i, Index j) MEANDER_KERNEL {
                                    madd(V::all(a), V::load(&x(i, j)), V::all(b) * V::load(&y(i, j))).store(&out(i, j));
                                });
}

namespace detail {

/// out = diag(factors) in. `out` may be `in`.
template <Real Scalar>
void scale_rows(std::span<const double> factors, ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) {
    for_rows(out.rows(), out.cols(), workspace, [=](Index i) {
        const auto factor = static_cast<Scalar>(factors[i]);
        detail::for_lanes<Scalar>(out.cols(), [&]<class V>(detail::Lanes<V>, Index j) {
            (V::all(factor) * V::load(&in(i, j))).store(&out(i, j));
        });
    });
}

/// block = block diag(factors)
template <Real Scalar>
void scale_columns(View<Scalar> block, std::span<const double> factors, Workspace& workspace) {
    for_rows(block.rows(), block.cols(), workspace, [=](Index i) {
        // Adding zero turns -0 into 0.
        for (Index j = 0; j < block.cols(); ++j) block(i, j) = static_cast<Scalar>(block(i, j) * factors[j] + 0.0);
    });
}

/// weights^T block
template <Real Scalar>
[[nodiscard]] std::vector<double> weighted_column_sums(std::span<const double> weights, View<const Scalar> block,
                                                       Workspace& workspace) {
    return sum_over_rows<double>(block.rows(), block.cols(), workspace, [=](Index begin, Index end, double* sums) {
        // Short runs are summed in the block's precision, which vectorises, and their totals in double.
        constexpr Index run = 16;
        for (Index first = begin; first < end; first += run) {
            detail::for_lanes<Scalar>(block.cols(), [&]<class V>(detail::Lanes<V>, Index j) {
                V total = V::all(0);
                for (Index i = first; i < std::min(end, first + run); ++i) {
                    detail::prefetch(&block(std::min(i + run, end - 1), j));
                    total = madd(V::all(static_cast<Scalar>(weights[i])), V::load(&block(i, j)), total);
                }
                std::array<Scalar, V::width> lanes{};
                total.store(lanes.data());
                for (Index lane = 0; lane < V::width; ++lane) sums[j + lane] += lanes[lane];
            });
        }
    });
}

/// The dot product of each column of `a` with the same column of `b`, in double precision.
template <Real Scalar>
[[nodiscard]] std::vector<double> column_dots(ConstView<Scalar> a, ConstView<Scalar> b, Workspace& workspace) {
    return sum_over_rows<double>(a.rows(), a.cols(), workspace, [=](Index begin, Index end, double* sums) {
        for (Index i = begin; i < end; ++i) {
            for (Index j = 0; j < a.cols(); ++j) sums[j] += static_cast<double>(a(i, j)) * b(i, j);
        }
    });
}

}  // namespace detail

/// Updates `out` with tall * small. `out` must not overlap either.
template <Real Scalar>
void multiply(ConstView<Scalar> tall, ConstView<Scalar> small, View<Scalar> out, Workspace& workspace,
              Update update = Update::assign) {
    const Index grain =
        std::max(detail::row_grain(tall.cols()), detail::round_up(tall.rows() / 256, detail::whole_tiles));
    workspace.for_ranges(tall.rows(), grain, [&](Index begin, Index end) {
        detail::gemm<false>(tall.middle_rows(begin, end - begin), small, out.middle_rows(begin, end - begin), update);
    });
}

namespace detail {

/// Overwrites the first small.cols() columns of `tall` with tall * small, without a second tall block.
template <Real Scalar>
void multiply_in_place(View<Scalar> tall, ConstView<Scalar> small, Workspace& workspace) {
    const Index grain = row_grain(tall.cols());
    workspace.for_each(ceil_div(tall.rows(), grain), [&](Index piece, Workspace& local) {
        const View<Scalar> rows = tall.middle_rows(piece * grain, std::min(grain, tall.rows() - piece * grain));
        const Scratch<Scalar> product(local, rows.rows(), small.cols());
        detail::gemm<false>(rows, small, product, Update::assign);
        copy(product, rows.left_cols(small.cols()), local);
    });
}

/// a^T b for two tall blocks.
template <Real Scalar>
[[nodiscard]] Matrix<double> cross_product(ConstView<Scalar> a, ConstView<Scalar> b, Workspace& workspace) {
    const std::vector<double> sums =
        sum_over_rows<Scalar>(a.rows(), a.cols() * b.cols(), workspace, [&](Index begin, Index end, Scalar* partial) {
            constexpr Index slab = 64;
            for (Index first = begin; first < end; first += slab) {
                const Index rows = std::min(slab, end - first);
                detail::gemm<true>(a.middle_rows(first, rows), b.middle_rows(first, rows),
                                   View<Scalar>(partial, a.cols(), b.cols()), Update::add, end - first - rows);
            }
        });
    Matrix<double> product(a.cols(), b.cols());
    std::copy(sums.begin(), sums.end(), product.data());
    return product;
}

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
void normalize_rows(View<Scalar> block, Workspace& workspace, double length = 1) {
    detail::for_rows(block.rows(), block.cols(), workspace, [=](Index i) {
        const double square = detail::squared_length(block.row(i), block.cols());
        if (square == 0) return;
        const double factor = length / std::sqrt(square);
        Scalar* const row = block.row(i);
        if (factor > 1e30 || factor < 1e-30) {
            for (Index j = 0; j < block.cols(); ++j) row[j] = static_cast<Scalar>(row[j] * factor);
            return;
        }
        detail::for_lanes<Scalar>(block.cols(), [=]<class V>(detail::Lanes<V>, Index j) {
            (V::load(row + j) * V::all(static_cast<Scalar>(factor))).store(row + j);
        });
    });
}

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
