#pragma once

#include <array>
#include <cmath>

#include <meander/core/random.hpp>
#include <meander/linalg/dense.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

template <Real Scalar>
void set_random(View<Scalar> block, std::uint64_t seed, Workspace& workspace) {
    for_rows(block.rows(), block.cols(), workspace, [=](Index i) {
        Random random(seed, i);
        for (Index j = 0; j < block.cols(); ++j) block(i, j) = static_cast<Scalar>(2 * random.uniform() - 1);
    });
}

template <Real Scalar>
void scale_rows(std::span<const double> factors, ConstView<Scalar> in, View<Scalar> out, Workspace& workspace) {
    for_rows(out.rows(), out.cols(), workspace, [=](Index i) {
        const auto factor = static_cast<Scalar>(factors[i]);
        detail::for_lanes<Scalar>(out.cols(), [&]<class V>(detail::Lanes<V>, Index j) {
            (V::all(factor) * V::load(&in(i, j))).store(&out(i, j));
        });
    });
}

template <Real Scalar>
void scale_columns(View<Scalar> block, std::span<const double> factors, Workspace& workspace) {
    for_rows(block.rows(), block.cols(), workspace, [=](Index i) {
        // Adding zero turns -0 into 0.
        for (Index j = 0; j < block.cols(); ++j) block(i, j) = static_cast<Scalar>(block(i, j) * factors[j] + 0.0);
    });
}

template <Real Scalar>
std::vector<double> weighted_column_sums(std::span<const double> weights, View<const Scalar> block,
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

template <Real Scalar>
std::vector<double> column_dots(ConstView<Scalar> a, ConstView<Scalar> b, Workspace& workspace) {
    return sum_over_rows<double>(a.rows(), a.cols(), workspace, [=](Index begin, Index end, double* sums) {
        for (Index i = begin; i < end; ++i) {
            for (Index j = 0; j < a.cols(); ++j) sums[j] += static_cast<double>(a(i, j)) * b(i, j);
        }
    });
}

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

template <Real Scalar>
Matrix<double> cross_product(ConstView<Scalar> a, ConstView<Scalar> b, Workspace& workspace) {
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

template <Real Scalar>
void multiply(ConstView<Scalar> tall, ConstView<Scalar> small, View<Scalar> out, Workspace& workspace, Update update) {
    const Index grain =
        std::max(detail::row_grain(tall.cols()), detail::round_up(tall.rows() / 256, detail::whole_tiles));
    workspace.for_ranges(tall.rows(), grain, [&](Index begin, Index end) {
        detail::gemm<false>(tall.middle_rows(begin, end - begin), small, out.middle_rows(begin, end - begin), update);
    });
}

template <Real Scalar>
void normalize_rows(View<Scalar> block, Workspace& workspace, double length) {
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

}  // namespace meander

#ifdef MEANDER_COMPILED
namespace meander {
namespace detail {

template void set_random<float>(View<float> block, std::uint64_t seed, Workspace& workspace);
template void set_random<double>(View<double> block, std::uint64_t seed, Workspace& workspace);

}  // namespace detail

template void combine<float>(double alpha, ConstView<float> x, double beta, ConstView<float> y, View<float> out,
                             Workspace& workspace);
template void combine<double>(double alpha, ConstView<double> x, double beta, ConstView<double> y, View<double> out,
                              Workspace& workspace);

namespace detail {

template void scale_rows<float>(std::span<const double> factors, ConstView<float> in, View<float> out,
                                Workspace& workspace);
template void scale_rows<double>(std::span<const double> factors, ConstView<double> in, View<double> out,
                                 Workspace& workspace);
template void scale_columns<float>(View<float> block, std::span<const double> factors, Workspace& workspace);
template void scale_columns<double>(View<double> block, std::span<const double> factors, Workspace& workspace);
template std::vector<double> weighted_column_sums<float>(std::span<const double> weights, View<const float> block,
                                                         Workspace& workspace);
template std::vector<double> weighted_column_sums<double>(std::span<const double> weights, View<const double> block,
                                                          Workspace& workspace);
template std::vector<double> column_dots<float>(ConstView<float> a, ConstView<float> b, Workspace& workspace);
template std::vector<double> column_dots<double>(ConstView<double> a, ConstView<double> b, Workspace& workspace);

}  // namespace detail

template void multiply<float>(ConstView<float> tall, ConstView<float> small, View<float> out, Workspace& workspace,
                              Update update);
template void multiply<double>(ConstView<double> tall, ConstView<double> small, View<double> out, Workspace& workspace,
                               Update update);

namespace detail {

template void multiply_in_place<float>(View<float> tall, ConstView<float> small, Workspace& workspace);
template void multiply_in_place<double>(View<double> tall, ConstView<double> small, Workspace& workspace);
template Matrix<double> cross_product<float>(ConstView<float> a, ConstView<float> b, Workspace& workspace);
template Matrix<double> cross_product<double>(ConstView<double> a, ConstView<double> b, Workspace& workspace);

}  // namespace detail

template void normalize_rows<float>(View<float> block, Workspace& workspace, double length);
template void normalize_rows<double>(View<double> block, Workspace& workspace, double length);

}  // namespace meander
#endif
