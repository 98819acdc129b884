/// Sparse times dense on one thread. A strip of an output row stays in registers while the rows that it sums are
/// gathered, so each stored entry costs one read of the block and no write.
#pragma once

#include <algorithm>
#include <array>

#include <meander/linalg/detail/simd.hpp>
#include <meander/linalg/view.hpp>

namespace meander::detail {

template <Real Scalar>
struct SpmmTask {
    /// The row of the output for each compressed row.
    const Node* order;
    const Node* offsets;
    const Node* columns;
    /// Null when all are 1.
    const Scalar* values;
    /// Null when rows are not scaled.
    const double* row_factors;
    View<const Scalar> in;
    View<Scalar> out;
    /// How many entries ahead to prefetch; entries that far past the last row must exist.
    Index lookahead;
};

/// Rows begin .. end of the Packets registers that start at column `first`.
template <class V, int Packets, Real Scalar>
MEANDER_INLINE void spmm_strip(const SpmmTask<Scalar>& task, Index begin, Index end, Index first) {
    // Narrow strips keep several sums going, or each addition would wait for the one before.
    constexpr int chains = Packets >= 4 ? 1 : 2;
    constexpr Index line = cache_line_bytes / sizeof(Scalar);
    constexpr Index rows_ahead = Packets >= 4 ? 3 : 16;
    const Index last_row = task.out.rows() - 1;
    const Scalar* const in = task.in.row(0) + first;
    const Index stride = task.in.stride();
    const Node* const columns = task.columns;
    const Node* const upcoming = columns + task.lookahead;
    // Reading the same 1 again and again costs less than compiling a second kernel.
    const Scalar one = 1;
    const Scalar* const values = task.values != nullptr ? task.values : &one;
    const Index value_mask = task.values != nullptr ? -1 : 0;
    for (Index i = begin; i < end; ++i) {
        const Node later = task.order[std::min(i + rows_ahead, last_row)];
        if (task.row_factors != nullptr) prefetch(task.row_factors + later);
        MEANDER_UNROLL
        for (Index j = 0; j < Packets * V::width; j += line) prefetch(task.out.row(later) + first + j);
        const Node target = task.order[i];
        const V factor = V::all(task.row_factors != nullptr ? static_cast<Scalar>(task.row_factors[target]) : 1);
        std::array<std::array<V, Packets>, chains> sums;
        MEANDER_UNROLL
        for (int k = 0; k < chains * Packets; ++k) sums[k / Packets][k % Packets] = V::all(0);
        const auto gather = [&](Index entry, std::array<V, Packets>& sum) MEANDER_KERNEL {
            if constexpr (V::width > 1) {
                MEANDER_UNROLL
                for (Index j = 0; j < Packets * V::width; j += line) prefetch(in + upcoming[entry] * stride + j);
            }
            const Scalar* const row = in + columns[entry] * stride;
            const V weight = V::all(values[entry & value_mask]);
            MEANDER_UNROLL
            for (int p = 0; p < Packets; ++p) sum[p] = madd(weight, V::load(row + p * V::width), sum[p]);
        };
        Index entry = task.offsets[i];
        const Index stop = task.offsets[i + 1];
        for (; entry + chains <= stop; entry += chains) {
            MEANDER_UNROLL
            for (int chain = 0; chain < chains; ++chain) gather(entry + chain, sums[chain]);
        }
        if (chains > 1 && entry < stop) gather(entry, sums[0]);
        MEANDER_UNROLL
        for (int p = 0; p < Packets; ++p) {
            const V total = chains > 1 ? sums[0][p] + sums[chains - 1][p] : sums[0][p];
            (factor * total).store(task.out.row(target) + first + p * V::width);
        }
    }
}

template <Real Scalar>
void spmm_rows(const SpmmTask<Scalar>& task, Index begin, Index end) {
    const Index cols = task.out.cols();
    Index first = 0;
    with_registers([&]<int Bytes>(Registers<Bytes> registers) {
        using V = Simd<Scalar, Bytes>;
        const auto strip = [&]<int Packets>(Index column) {
            run_on(registers, [&]() MEANDER_KERNEL { spmm_strip<V, Packets>(task, begin, end, column); });
            first = column + Packets * V::width;
        };
        while (first + 8 * V::width <= cols) strip.template operator()<8>(first);
        if (first + 4 * V::width <= cols) strip.template operator()<4>(first);
        if constexpr (Bytes > Portable::bytes) {
            if (first + 2 * V::width <= cols) strip.template operator()<2>(first);
        }
        // The last register overlaps the one before, since it costs as much as one of the columns that are left.
        while (first < cols && V::width <= cols) strip.template operator()<1>(std::min(first, cols - V::width));
    });
    for (; first < cols; ++first) spmm_strip<Single<Scalar>, 1>(task, begin, end, first);
}

}  // namespace meander::detail
