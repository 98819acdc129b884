/// A tall block of floats kept as strips of columns, each in memory of its own.
///
/// A walk acts on each column alone, so it can take a strip at a time: its scratch is then a few strips, not a few
/// blocks, and more of the rows that it gathers fit the cache. What mixes the columns takes a few whole rows at a time.
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include <meander/linalg/dense.hpp>

namespace meander::detail {

class Strip {
public:
    /// Two cache lines for each node.
    static constexpr Index width = 32;

    explicit Strip(Index rows) : numbers_(rows * width) {}

    [[nodiscard]] View<float> view() const { return {numbers_.data(), numbers_.size() / width, width}; }

private:
    Buffer<float> numbers_;
};

class Strips {
public:
    /// `rows` is a copy of the whole rows from `first` on. `local` has one thread.
    using Visit = FunctionRef<void(Index first, View<float> rows, Workspace& local)>;

    /// With at least `cols` columns, uninitialised.
    Strips(Index rows, Index cols) : rows_(rows) {
        for (Index k = 0; k < ceil_div(cols, Strip::width); ++k) strips_.emplace_back(rows);
    }

    [[nodiscard]] Index count() const { return std::ssize(strips_); }
    [[nodiscard]] Index cols() const { return count() * Strip::width; }
    [[nodiscard]] Strip& operator[](Index k) { return strips_[k]; }

    void for_chunks(Workspace& workspace, Visit visit) const {
        constexpr Index grain = 8 * chunk_rows;
        workspace.for_each(ceil_div(rows_, grain), [&](Index piece, Workspace& local) {
            visit_chunks(piece * grain, std::min(rows_, (piece + 1) * grain), local, visit);
        });
    }

    /// Y^T Y, for the rows Y as `prepare` leaves their copies.
    [[nodiscard]] Matrix<double> gram(Workspace& workspace, Visit prepare) const {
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

    /// Overwrites the whole rows from `first` on.
    void store(Index first, View<const float> rows) {
        for (Index k = 0; k < count(); ++k) {
            const View<float> strip = strips_[k].view();
            for (Index i = 0; i < rows.rows(); ++i) copy_strip_row(&rows(i, k * Strip::width), strip.row(first + i));
        }
    }

private:
    static constexpr Index chunk_rows = 48;

    static void copy_strip_row(const float* from, float* to) { std::memcpy(to, from, Strip::width * sizeof(float)); }

    void visit_chunks(Index begin, Index end, Workspace& local, Visit visit) const {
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

    Index rows_;
    std::vector<Strip> strips_;
};

}  // namespace meander::detail
