#pragma once

#include <algorithm>
#include <cstring>

#include <meander/embed/detail/strips.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/linalg/dense.hpp>

namespace meander::detail {

MEANDER_API Strips::Strips(Index rows, Index cols) : rows_(rows) {
    for (Index k = 0; k < ceil_div(cols, Strip::width); ++k) strips_.emplace_back(rows);
}

MEANDER_API Index Strips::cols() const { return count() * Strip::width; }

MEANDER_API void Strips::for_chunks(Workspace& workspace, Visit visit) const {
    constexpr Index grain = 8 * chunk_rows;
    workspace.for_each(ceil_div(rows_, grain), [&](Index piece, Workspace& local) {
        visit_chunks(piece * grain, std::min(rows_, (piece + 1) * grain), local, visit);
    });
}

MEANDER_API Matrix<double> Strips::gram(Workspace& workspace, Visit prepare) const {
    const Index size = cols();
    const std::vector<double> upper =
        sum_over_rows<float>(rows_, size * size, workspace, [&](Index begin, Index end, float* partial) {
            const View<float> sums(partial, size, size);
            Workspace own(1);
            visit_chunks(begin, end, own, [&](Index first, View<float> rows, Workspace& local) {
                prepare(first, rows, local);
                for (Index j = 0; j < size; j += Strip::width) {
                    const Index above = j + Strip::width;
                    gemm<true>(rows.left_cols(above), rows.middle_cols(j, Strip::width),
                               sums.middle_rows(0, above).middle_cols(j, Strip::width), Update::add);
                }
            });
        });
    Matrix<double> whole(size, size);
    for (Index i = 0; i < size; ++i) {
        for (Index j = i; j < size; ++j) whole(i, j) = whole(j, i) = upper[i * size + j];
    }
    return whole;
}

MEANDER_API void Strips::store(Index first, View<const float> rows) {
    for (Index k = 0; k < count(); ++k) {
        const View<float> strip = strips_[k].view();
        for (Index i = 0; i < rows.rows(); ++i) copy_strip_row(&rows(i, k * Strip::width), strip.row(first + i));
    }
}

MEANDER_API void Strips::copy_strip_row(const float* from, float* to) {
    std::memcpy(to, from, Strip::width * sizeof(float));
}

MEANDER_API void Strips::visit_chunks(Index begin, Index end, Workspace& local, Visit visit) const {
    const Scratch<float> chunk(local, chunk_rows, cols());
    for (Index first = begin; first < end; first += chunk_rows) {
        const View<float> rows = chunk.middle_rows(0, std::min(chunk_rows, end - first));
        for (Index k = 0; k < count(); ++k) {
            const View<float> strip = strips_[k].view();
            for (Index i = 0; i < rows.rows(); ++i) {
                const float* const later = strip.row(std::min(first + i + chunk_rows, end - 1));
                prefetch(later);
                prefetch(later + Strip::width / 2);
                copy_strip_row(strip.row(first + i), &rows(i, k * Strip::width));
            }
        }
        visit(first, rows, local);
    }
}

}  // namespace meander::detail
