#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <numeric>
#include <utility>

#include <meander/linalg/detail/row_schedule.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/linalg/detail/spmm.hpp>

namespace meander::detail {

MEANDER_API RowSchedule::RowSchedule(std::span<const Node> offsets, const Node* columns, const double* values,
                                     double unit, std::vector<Node> order, Workspace& workspace)
    : order_(std::move(order)),
      offsets_(offsets.size()),
      columns_(offsets.back() + most_lookahead),
      floats_(values != nullptr ? offsets.back() : 0),
      doubles_(floats_.size()) {
    constexpr Index work_per_piece = 8192;
    constexpr Index work_per_row = 4;
    if (order_.empty()) order_ = all_nodes(std::ssize(offsets) - 1);
    // The processor learns when a row will end if its neighbours in the order are as long.
    constexpr Index run = 512;
    const auto shorter = [&](Node a, Node b) {
        return std::pair(offsets[a + 1] - offsets[a], a) < std::pair(offsets[b + 1] - offsets[b], b);
    };
    workspace.for_ranges(rows(), run, [&](Index begin, Index end) {
        std::sort(order_.begin() + begin, order_.begin() + end, shorter);
        for (Index k = begin; k < end; ++k) offsets_[k + 1] = offsets[order_[k] + 1] - offsets[order_[k]];
    });
    Index work = 0;
    for (Node k = 0; k < rows(); ++k) {
        work += work_per_row + offsets_[k + 1];
        offsets_[k + 1] += offsets_[k];
        if (work < work_per_piece && k + 1 < rows()) continue;
        pieces_.push_back(k + 1);
        work = 0;
    }
    workspace.for_ranges(rows(), run, [&](Index begin, Index end) {
        for (Index k = begin; k < end; ++k) {
            prefetch(columns + offsets[order_[std::min(k + 8, end - 1)]]);
            for (Index to = offsets_[k], from = offsets[order_[k]]; to < offsets_[k + 1]; ++to, ++from) {
                columns_[to] = columns[from];
                if (values == nullptr) continue;
                doubles_[to] = values[from] / unit;
                floats_[to] = static_cast<float>(doubles_[to]);
            }
        }
    });
    std::fill_n(&columns_[offsets_.back()], most_lookahead, 0);
}

template <Real Scalar>
void RowSchedule::multiply(ConstView<Scalar> in, View<Scalar> out, std::span<const double> row_factors,
                           Workspace& workspace) const {
    if (const Index width = register_width<Scalar>(); in.cols() > 2 && in.cols() < width) {
        // Each column short of a register would take its own pass over the matrix.
        const Scratch<Scalar> wide_in(workspace, in.rows(), width);
        const Scratch<Scalar> wide_out(workspace, out.rows(), width);
        set_zero(wide_in, workspace);
        copy(in, wide_in.left_cols(in.cols()), workspace);
        multiply(wide_in, wide_out, row_factors, workspace);
        return copy(wide_out.left_cols(out.cols()), out, workspace);
    }
    const Index lines_per_row =
        ceil_div(std::max<Index>(in.cols(), 1) * static_cast<Index>(sizeof(Scalar)), cache_line_bytes);
    SpmmTask<Scalar> task{.order = order_.data(),
                          .offsets = offsets_.data(),
                          .columns = columns_.data(),
                          .values = nullptr,
                          .row_factors = row_factors.empty() ? nullptr : row_factors.data(),
                          .in = in,
                          .out = out,
                          .lookahead = std::max<Index>(most_lookahead / lines_per_row, 24)};
    if constexpr (std::same_as<Scalar, float>) {
        task.values = floats_.data();
    } else {
        task.values = doubles_.data();
    }
    if (floats_.size() == 0) task.values = nullptr;
    workspace.for_each(std::ssize(pieces_) - 1,
                       [&](Index piece, Workspace&) { spmm_rows(task, pieces_[piece], pieces_[piece + 1]); });
}

/// Roughly how often a gathered row was also gathered shortly before, if rows are visited in this order.
inline double reuse_share(std::span<const Node> offsets, const Node* columns, Index cols, std::span<const Node> order) {
    const Index window = std::min<Index>(16384, std::ssize(order) / 64);
    const std::span<const Node> sample = order.subspan(order.size() / 2, window);
    std::vector<bool> seen(cols);
    double entries = 1;
    double reused = 0;
    for (const Node row : sample) {
        for (Node entry = offsets[row]; entry < offsets[row + 1]; ++entry, ++entries) {
            reused += seen[columns[entry]] ? 1 : 0;
            seen[columns[entry]] = true;
        }
    }
    return reused / entries;
}

MEANDER_API std::vector<Node> community_order(std::span<const Node> offsets, const Node* columns, Index cols,
                                              Workspace& workspace) {
    constexpr Index bits = 16;
    constexpr int double_steps = 4;
    const Index n = std::ssize(offsets) - 1;
    std::vector<Node> order(n);
    std::iota(order.begin(), order.end(), 0);
    const double before = reuse_share(offsets, columns, cols, order);
    if (before > 0.6) return {};

    const RowSchedule natural(offsets, columns, nullptr, 1, {}, workspace);
    std::vector<double> weights(n);
    for (Index i = 0; i < n; ++i) weights[i] = 1.0 / std::max(1, offsets[i + 1] - offsets[i]);
    const Scratch<float> signal(workspace, cols, bits);
    const Scratch<float> spare(workspace, cols, bits);
    set_zero(signal, workspace);
    set_zero(spare, workspace);
    set_random(signal.middle_rows(0, n), 0, workspace);
    for (int step = 0; step < double_steps; ++step) {
        natural.multiply(signal, spare.middle_rows(0, n), weights, workspace);
        natural.multiply(spare, signal.middle_rows(0, n), weights, workspace);
    }
    std::fill(weights.begin(), weights.end(), 1 / static_cast<double>(n));
    const std::vector<double> means = weighted_column_sums<float>(weights, signal.middle_rows(0, n), workspace);

    std::vector<std::uint32_t> keys(n);
    for_rows(n, bits, workspace, [&](Index i) {
        for (Index j = 0; j < bits; ++j) keys[i] = 2 * keys[i] + (signal(i, j) > means[j] ? 1 : 0);
    });
    std::vector<Node> next(std::size_t{1} << bits);
    for (const std::uint32_t key : keys) ++next[key];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
    for (Node i = 0; i < n; ++i) order[next[keys[i]]++] = i;
    if (reuse_share(offsets, columns, cols, order) < before + 0.05) order.clear();
    return order;
}

}  // namespace meander::detail

#ifdef MEANDER_COMPILED
namespace meander::detail {

template void RowSchedule::multiply<float>(ConstView<float> in, View<float> out, std::span<const double> row_factors,
                                           Workspace& workspace) const;
template void RowSchedule::multiply<double>(ConstView<double> in, View<double> out, std::span<const double> row_factors,
                                            Workspace& workspace) const;

}  // namespace meander::detail
#endif
