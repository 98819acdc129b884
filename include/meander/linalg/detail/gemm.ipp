#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include <meander/linalg/detail/gemm.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/linalg/detail/simd.hpp>

namespace meander::detail {

/// 6 rows of 2 registers, 2 of the right factor and a broadcast fill the 16 registers of AVX2. With AVX-512, a block of
/// 16 is one register wide, and it takes 8 sums to keep both multipliers busy.
template <int Bytes>
inline constexpr Index tile_rows = Bytes == 64 ? 8 : 6;

/// Updates the first Packets registers of the at most Rows rows of `out`. `ahead` is the distance from an entry
/// of `a` to the matching one of a later tile.
template <class V, int Packets, bool Transposed, Index Rows, Real Scalar>
MEANDER_INLINE void gemm_tile(const View<const Scalar>& a, const View<const Scalar>& b, const View<Scalar>& out,
                              Update update, Index ahead) {
    // A short tile repeats its last row, which needs no second kernel. A tall one is always whole.
    std::array<const Scalar*, Rows> left{};
    std::array<std::array<V, Packets>, Rows> sums;
    MEANDER_UNROLL
    for (Index r = 0; r < Rows; ++r) {
        left[r] = a.row(0) + (Rows == 16 ? r : std::min(r, out.rows() - 1)) * (Transposed ? 1 : a.stride());
        MEANDER_UNROLL
        for (int p = 0; p < Packets; ++p) sums[r][p] = V::all(0);
    }
    constexpr Index line = cache_line_bytes / sizeof(Scalar);
    const Index step = Transposed ? a.stride() : 1;
    const Index depth = b.rows();
    const Index right_stride = b.stride();
    const Scalar* right = b.row(0);
    // Skewed by a byte a row, so that the rows reach their next cache line in turn rather than all in one tile.
    const char* upcoming = reinterpret_cast<const char*>(left[0] + ahead);
    const Index upcoming_step = ahead > 0 ? step * static_cast<Index>(sizeof(Scalar)) + 1 : 0;
    for (Index start = 0; start < depth; start += Transposed ? depth : line) {
        if constexpr (!Transposed) {
            MEANDER_UNROLL
            for (Index r = 0; r < Rows; ++r) prefetch(left[r] + start + ahead);
        }
        const Index stop = (Transposed ? depth : std::min(depth, start + line)) * step;
        for (Index k = start * step; k < stop; k += step, right += right_stride) {
            if constexpr (Transposed) prefetch(std::exchange(upcoming, upcoming + upcoming_step));
            std::array<V, Packets> factors;
            MEANDER_UNROLL
            for (int p = 0; p < Packets; ++p) factors[p] = V::load(right + p * V::width);
            MEANDER_UNROLL
            for (Index r = 0; r < Rows; ++r) {
                const V entry = V::all(left[r][k]);
                MEANDER_UNROLL
                for (int p = 0; p < Packets; ++p) sums[r][p] = madd(entry, factors[p], sums[r][p]);
            }
        }
    }
    const V sign = V::all(update == Update::subtract ? -1 : 1);
    MEANDER_UNROLL
    for (Index r = 0; r < Rows; ++r) {
        if (r >= out.rows()) break;
        MEANDER_UNROLL
        for (int p = 0; p < Packets; ++p) {
            Scalar* const target = out.row(r) + p * V::width;
            (update == Update::assign ? sums[r][p] : madd(sign, sums[r][p], V::load(target))).store(target);
        }
    }
}

/// A function for each shape of tile, since the compiler runs out of registers in a larger one.
template <int Bytes, class V, int Packets, bool Transposed, Index Rows, Real Scalar>
void run_tile(const View<const Scalar>& a, const View<const Scalar>& b, const View<Scalar>& out, Update update,
              Index ahead) {
    run_on(Registers<Bytes>{},
           [&]() MEANDER_KERNEL { gemm_tile<V, Packets, Transposed, Rows>(a, b, out, update, ahead); });
}

template <bool Transposed, int Bytes, Real Scalar>
void gemm_on(const View<const Scalar>& a, const View<const Scalar>& b, const View<Scalar>& out, Update update,
             Index rows_after) {
    using V = Simd<Scalar, Bytes>;
    constexpr Index tile = tile_rows<Bytes>;
    Index i = 0;
    if constexpr (Transposed && V::width == 16) {
        // With 32 registers, a tile for a block of 16 can take a whole cache line from each row of `a`.
        for (; out.cols() == 16 && i + 16 <= out.rows(); i += 16)
            run_tile<Bytes, V, 1, true, 16>(a.middle_cols(i, 16), b, out.middle_rows(i, 16), update,
                                            a.stride() * std::min(rows_after, a.rows()));
    }
    for (; i < out.rows(); i += tile) {
        const Index rows = std::min(tile, out.rows() - i);
        const View<const Scalar> left = Transposed ? a.middle_cols(i, rows) : a.middle_rows(i, rows);
        const Index ahead = a.stride() * (Transposed ? std::min(rows_after, a.rows())
                                                     : std::min(2 * tile, out.rows() - i - rows + rows_after));
        Index j = 0;
        const auto cover = [&]<class Each, int Packets>() {
            constexpr Index cols = Packets * Each::width;
            for (; j + cols <= out.cols(); j += cols) {
                run_tile<Bytes, Each, Packets, Transposed, tile>(
                    left, b.middle_cols(j, cols), out.middle_rows(i, rows).middle_cols(j, cols), update, ahead);
            }
        };
        cover.template operator()<V, 2>();
        if constexpr (Bytes > Portable::bytes) cover.template operator()<V, 1>();
        cover.template operator()<Single<Scalar>, 1>();
    }
}

template <bool Transposed, Real Scalar>
void gemm(ConstView<Scalar> a, ConstView<Scalar> b, View<Scalar> out, Update update, Index rows_after) {
    with_registers([&]<int Bytes>(Registers<Bytes>) { gemm_on<Transposed, Bytes>(a, b, out, update, rows_after); });
}

}  // namespace meander::detail

#ifdef MEANDER_COMPILED
namespace meander::detail {

template void gemm<false, float>(ConstView<float> a, ConstView<float> b, View<float> out, Update update,
                                 Index rows_after);
template void gemm<true, float>(ConstView<float> a, ConstView<float> b, View<float> out, Update update,
                                Index rows_after);
template void gemm<false, double>(ConstView<double> a, ConstView<double> b, View<double> out, Update update,
                                  Index rows_after);
template void gemm<true, double>(ConstView<double> a, ConstView<double> b, View<double> out, Update update,
                                 Index rows_after);

}  // namespace meander::detail
#endif
