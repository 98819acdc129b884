/// A tall block of floats kept as strips of columns, each in memory of its own.
///
/// A walk acts on each column alone, so it can take a strip at a time: its scratch is then a few strips, not a few
/// blocks, and more of the rows that it gathers fit the cache. What mixes the columns takes a few whole rows at a time.
#pragma once

#include <vector>

#include <meander/core/config.hpp>
#include <meander/linalg/view.hpp>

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
    Strips(Index rows, Index cols);

    [[nodiscard]] Index count() const { return std::ssize(strips_); }
    [[nodiscard]] Index cols() const;
    [[nodiscard]] Strip& operator[](Index k) { return strips_[k]; }

    void for_chunks(Workspace& workspace, Visit visit) const;

    /// Y^T Y, for the rows Y as `prepare` leaves their copies.
    [[nodiscard]] Matrix<double> gram(Workspace& workspace, Visit prepare) const;

    /// Overwrites the whole rows from `first` on.
    void store(Index first, View<const float> rows);

private:
    static constexpr Index chunk_rows = 48;

    static void copy_strip_row(const float* from, float* to);

    void visit_chunks(Index begin, Index end, Workspace& local, Visit visit) const;

    Index rows_;
    std::vector<Strip> strips_;
};

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/embed/detail/strips.ipp>
#endif
