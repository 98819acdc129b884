#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <meander/embed/detail/tamed_graph.hpp>
#include <meander/embed/extend.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

/// Gives each `wanted` node of an undirected graph the direction of the weighted mean of its neighbours' rows, and
/// their mean length. Nodes are placed outwards from the known ones, and a few more sweeps let them settle.
template <Real Scalar>
class Placement {
public:
    /// Node u has row rows[u] of the vectors, which is zero if it is not known.
    Placement(const Graph& graph, std::span<const Index> rows, View<Scalar> vectors)
        : graph_(graph), rows_(rows), vectors_(vectors), sum_(vectors.cols()) {
        for (const Index row : rows) lengths_.push_back(length_of(vectors.row(row)));
    }

    void place(std::vector<bool> wanted) {
        constexpr int sweeps = 4;
        std::vector<Node> order;
        const auto reach_from = [&](Node u) {
            for (const Node v : graph_.neighbors(u)) {
                if (wanted[v]) order.push_back(v);
                wanted[v] = false;
            }
        };
        for (Node u = 0; u < graph_.size(); ++u) {
            if (lengths_[u] > 0) reach_from(u);
        }
        for (std::size_t next = 0; next < order.size(); ++next) reach_from(order[next]);  // NOLINT: it grows.
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            for (const Node u : order) move_to_neighbors(u);
        }
    }

private:
    [[nodiscard]] double length_of(const Scalar* row) const { return std::sqrt(squared_length(row, vectors_.cols())); }

    void move_to_neighbors(Node u) {
        std::fill(sum_.begin(), sum_.end(), Scalar{0});
        double total_weight = 0;
        double total_length = 0;
        for (std::size_t k = 0; k < graph_.neighbors(u).size(); ++k) {
            const Node v = graph_.neighbors(u)[k];
            const double weight = graph_.weights(u)[k];
            if (v == u || lengths_[v] == 0) continue;
            axpy(static_cast<Scalar>(weight), vectors_.row(rows_[v]), sum_.data(), vectors_.cols());
            total_weight += std::abs(weight);
            total_length += std::abs(weight) * lengths_[v];
        }
        const double length = length_of(sum_.data());
        if (length == 0) return;
        lengths_[u] = total_length / total_weight;
        const double factor = lengths_[u] / length;
        for (Index j = 0; j < vectors_.cols(); ++j) vectors_(rows_[u], j) = static_cast<Scalar>(sum_[j] * factor);
    }

    const Graph& graph_;
    std::span<const Index> rows_;
    View<Scalar> vectors_;
    std::vector<double> lengths_;
    std::vector<Scalar> sum_;
};

/// The default method gives every row one length: the whole row if the graph is undirected, and else each half. That
/// tells the two apart in a file, which holds nothing but the rows.
template <Real Scalar>
void require_same_direction(View<const Scalar> vectors, bool directed) {
    constexpr double tolerance = 1e-3;
    constexpr Index enough_rows = 8;
    const auto have_one_length = [&](Index parts) {
        const Index width = vectors.cols() / parts;
        double longest = 0;
        double shortest = std::numeric_limits<double>::max();
        for (Index k = 0; k < vectors.rows() * parts; ++k) {
            const double length = squared_length(vectors.row(k / parts) + k % parts * width, width);
            longest = std::max(longest, length);
            if (length > 0) shortest = std::min(shortest, length);
        }
        return longest - shortest <= tolerance * longest;
    };
    if (vectors.rows() < enough_rows || vectors.cols() % 2 != 0 || vectors.cols() < 4) return;
    const bool by_halves = have_one_length(2);
    require(!by_halves || directed, "the embedding is of a directed graph; read this one with `direction = directed`");
    require(by_halves || !directed || !have_one_length(1),
            "the embedding is of an undirected graph; read this one with `direction = undirected`");
}

}  // namespace detail

template <Real Scalar>
ExtendedEmbedding<Scalar> extend(const NamedVectors<Scalar>& old, const Graph& graph, int threads) {
    const Index known = old.names.size();
    const Index roles = graph.directed() ? 2 : 1;
    detail::require(old.vectors.rows() == known, "there are ", old.vectors.rows(), " rows for ", known, " nodes");
    detail::require(old.vectors.cols() % roles == 0, "the ", old.vectors.cols(),
                    " numbers of a row cannot be a source and a target, as a directed graph needs");
    detail::require_finite(view(old.vectors), "the embedding");

    const NodeNames names = appended_names(old.names, graph.names());
    std::vector<Index> rows;
    std::vector<bool> wanted;
    for (Node u = 0; u < graph.size(); ++u) {
        const Index row = *names.match(graph.names(), u);
        for (Index role = 0; role < roles; ++role) {
            rows.push_back(roles * row + role);
            wanted.push_back(row >= known);
        }
    }
    detail::require(names.size() - known < graph.size(), "the graph has none of the embedding's nodes");
    detail::require_same_direction<Scalar>(view(old.vectors), graph.directed());

    ExtendedEmbedding<Scalar> grown{{.names = names, .vectors = {}}};
    grown.vectors.setZero(grown.names.size(), old.vectors.cols());
    std::copy_n(old.vectors.data(), old.vectors.size(), grown.vectors.data());
    const View<Scalar> by_role(grown.vectors.data(), roles * grown.vectors.rows(), grown.vectors.cols() / roles);
    detail::Placement<Scalar>(detail::tamed(graph, threads), rows, by_role).place(std::move(wanted));
    for (Index row = known; row < grown.vectors.rows(); ++row) {
        grown.unplaced += detail::squared_length(view(grown.vectors).row(row), grown.vectors.cols()) == 0 ? 1 : 0;
    }
    return grown;
}

}  // namespace meander

#ifdef MEANDER_COMPILED
namespace meander {

template ExtendedEmbedding<float> extend<float>(const NamedVectors<float>& old, const Graph& graph, int threads);
template ExtendedEmbedding<double> extend<double>(const NamedVectors<double>& old, const Graph& graph, int threads);

}  // namespace meander
#endif
