/// What a similarity is, and how to look at one: any rows, any pairs, or the whole of a small one.
#pragma once

#include <algorithm>
#include <concepts>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <meander/graph/edges.hpp>
#include <meander/linalg/detail/sparse_sums.hpp>
#include <meander/linalg/operator.hpp>
#include <meander/similarity/detail/mixing.hpp>
#include <meander/walk/transition.hpp>

namespace meander {

namespace detail {

/// `rows(nodes, out, workspace)` overwrites column j of `out` with the scores from nodes[j] to every node. The rows
/// stand as columns because that is the shape in which a walk yields them.
template <class S>
concept HasRows = requires(const S& similarity, std::span<const Node> nodes, View<float> out, Workspace& workspace) {
    similarity.rows(nodes, out, workspace);
};

/// A similarity that is zero for most pairs. `add_row(source, row)` adds the others, which alone are then ranked.
template <class S>
concept HasSparseRows = requires(const S& similarity, Node source, SparseRow& row) { similarity.add_row(source, row); };

}  // namespace detail

/// A score for each ordered pair of nodes, given by rows or as an operator.
template <class S>
concept Similarity = (detail::HasRows<S> || TransposableOperator<S>) && requires(const S& similarity) {
    { similarity.size() } -> std::convertible_to<Index>;
    { std::bool_constant<S::symmetric>::value };
};

/// What the similarities of a walk at one time have in common.
template <Stationary W>
class WalkSimilarity {
public:
    WalkSimilarity(W walk, TimeOf<W> span) : walk_(std::move(walk)), span_(span) {
        detail::require_time(span);
        detail::require_stochastic(walk_);
    }

    [[nodiscard]] Index size() const { return walk_.size(); }
    [[nodiscard]] const W& walk() const { return walk_; }
    [[nodiscard]] TimeOf<W> span() const { return span_; }

private:
    W walk_;
    TimeOf<W> span_;
};

namespace detail {

/// Column j of `out` becomes row nodes[j] of the similarity.
template <Similarity S, Real Scalar>
void rows_of(const S& similarity, std::span<const Node> nodes, View<Scalar> out, Workspace& workspace) {
    if constexpr (HasRows<S>) {
        similarity.rows(nodes, out, workspace);
    } else if constexpr (S::symmetric) {
        columns_of(similarity, nodes, out, workspace);
    } else {
        const Scratch<Scalar> units(workspace, out.rows(), out.cols());
        set_units(nodes, units, workspace);
        similarity.apply_transpose(units, out, workspace);
    }
}

/// Rows come 16 at a time, the width at which a block of floats has one cache line for each node.
inline constexpr Index row_block = 16;

/// Calls visit(first, scores, local) in parallel, with the rows of nodes[first], nodes[first + 1], ... as the columns
/// of `scores`, which it may overwrite. Every block is computed at full width, so a score does not depend on which
/// other rows were asked for.
template <Real Scalar, Similarity S>
void for_each_row_block(const S& similarity, std::span<const Node> nodes, Workspace& workspace,
                        FunctionRef<void(Index first, View<Scalar> scores, Workspace& local)> visit) {
    require_nodes(nodes, similarity.size());
    workspace.for_each(ceil_div(std::ssize(nodes), row_block), [&](Index block, Workspace& local) {
        const Index first = block * row_block;
        const Index count = std::min(row_block, std::ssize(nodes) - first);
        std::vector<Node> padded(row_block, nodes[first]);
        std::copy_n(nodes.begin() + first, count, padded.begin());
        const Scratch<Scalar> scores(local, similarity.size(), row_block);
        rows_of(similarity, padded, scores, local);
        visit(first, scores.left_cols(count), local);
    });
}

}  // namespace detail

/// Row k is the similarity of nodes[k] to every node. Takes nodes x size memory.
template <Real Scalar = double, Similarity S>
[[nodiscard]] Matrix<Scalar> similarity_rows(const S& similarity, const std::vector<Node>& nodes, int threads = 0) {
    detail::require_memory(static_cast<double>(nodes.size()) * static_cast<double>(similarity.size()) * sizeof(Scalar),
                           detail::concat(nodes.size(), " rows of a similarity"),
                           "take fewer at a time, or rank with top_links");
    Matrix<Scalar> rows(nodes.size(), similarity.size());
    Workspace workspace(threads);
    detail::for_each_row_block<Scalar>(similarity, nodes, workspace, [&](Index first, View<Scalar> scores, Workspace&) {
        for (Index v = 0; v < scores.rows(); ++v) {
            for (Index j = 0; j < scores.cols(); ++j) rows(first + j, v) = scores(v, j);
        }
    });
    return rows;
}

/// The whole matrix, for small graphs.
template <Real Scalar = double, Similarity S>
[[nodiscard]] Matrix<Scalar> similarity_matrix(const S& similarity, int threads = 0) {
    return similarity_rows<Scalar>(similarity, all_nodes(similarity.size()), threads);
}

/// The scores of some pairs, at the cost of one row for each distinct source, unless the similarity can be called
/// with a pair.
template <Real Scalar = double, Similarity S>
[[nodiscard]] std::vector<Scalar> pair_scores(const S& similarity, const std::vector<NodePair>& pairs,
                                              int threads = 0) {
    std::vector<Scalar> result(pairs.size());
    Workspace workspace(threads);
    for (const auto [source, target] : pairs) detail::require_nodes(std::array{source, target}, similarity.size());
    if constexpr (std::invocable<const S&, Node, Node>) {
        detail::for_rows(std::ssize(pairs), 64, workspace, [&](Index k) {
            result[k] = static_cast<Scalar>(similarity(pairs[k].source, pairs[k].target));
        });
        return result;
    }
    std::vector<std::pair<Node, Index>> by_source;
    for (const NodePair& pair : pairs) by_source.emplace_back(pair.source, std::ssize(by_source));
    std::sort(by_source.begin(), by_source.end());
    std::vector<Node> sources;
    std::vector<Index> starts;
    for (Index k = 0; k < std::ssize(by_source); ++k) {
        if (k > 0 && by_source[k].first == sources.back()) continue;
        sources.push_back(by_source[k].first);
        starts.push_back(k);
    }
    starts.push_back(std::ssize(by_source));

    detail::for_each_row_block<Scalar>(
        similarity, sources, workspace, [&](Index first, View<Scalar> scores, Workspace&) {
            for (Index j = 0; j < scores.cols(); ++j) {
                for (Index k = starts[first + j]; k < starts[first + j + 1]; ++k) {
                    result[by_source[k].second] = scores(pairs[by_source[k].second].target, j);
                }
            }
        });
    return result;
}

}  // namespace meander
