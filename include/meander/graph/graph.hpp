#pragma once

#include <algorithm>
#include <concepts>
#include <limits>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <meander/core/config.hpp>
#include <meander/graph/edges.hpp>
#include <meander/graph/names.hpp>
#include <meander/graph/records.hpp>
#include <meander/linalg/sparse.hpp>

namespace meander {

/// Any Eigen sparse matrix, map or expression of numbers.
template <class T>
concept EigenSparse = std::derived_from<T, Eigen::SparseMatrixBase<T>> && std::is_arithmetic_v<typename T::Scalar>;

namespace detail {

/// Throws TooLarge unless a graph of this size can be built.
void require_graph_size(double nodes, double edges);

template <EigenSparse Sparse>
[[nodiscard]] EdgeList entries_of(const Sparse& matrix) {
    using Evaluator = Eigen::internal::evaluator<Sparse>;
    const Evaluator evaluator(matrix);
    EdgeList entries;
    for (Index outer = 0; outer < matrix.outerSize(); ++outer) {
        checkpoint(outer);
        for (typename Evaluator::InnerIterator entry(evaluator, outer); entry; ++entry) {
            entries.add({static_cast<Node>(entry.row()), static_cast<Node>(entry.col())},
                        static_cast<double>(entry.value()));
        }
    }
    return entries;
}

}  // namespace detail

/// Named nodes and an adjacency matrix whose entries are finite and not zero. A self-loop of weight w is A_uu = w.
/// Immutable; copies share their storage, so whatever is built on a graph keeps it alive.
class Graph {
public:
    Graph() = default;

    /// Copies a matrix, which must be symmetric unless the graph is directed. Without names, nodes are 0, 1, ...
    template <EigenSparse Adjacency>
    Graph(const Adjacency& matrix, NodeNames names, Direction direction = Direction::undirected, int threads = 0)
        : names_(std::move(names)), direction_(direction) {
        detail::require(matrix.rows() == matrix.cols(), "an adjacency matrix must be square, but this one is ",
                        matrix.rows(), " x ", matrix.cols(), "; for users by items, see bipartite_graph");
        detail::require_graph_size(static_cast<double>(matrix.rows()), 0);
        if (names_.size() == 0) names_ = NodeNames::numbered(matrix.rows());
        detail::require(size() == matrix.rows(), "there are ", size(), " names for ", matrix.rows(), " nodes");
        // A matrix that came out of arithmetic is symmetric only to rounding.
        adopt_entries(detail::entries_of(matrix), 64 * std::numeric_limits<typename Adjacency::Scalar>::epsilon(),
                      threads);
    }

    /// This lets every task take a symmetric matrix in place of a graph. It starts no thread, since the task may not.
    template <EigenSparse Adjacency>
    Graph(const Adjacency& matrix) : Graph(matrix, {}, Direction::undirected, 1) {}

    template <class Other>
        requires(std::derived_from<Other, Eigen::EigenBase<Other>> && !EigenSparse<Other>)
    Graph(const Other& /*matrix*/) {
        static_assert(EigenSparse<Other>,
                      "a graph must be a meander::Graph or a sparse Eigen matrix of real numbers; for a dense matrix, "
                      "pass matrix.sparseView()");
    }

    /// Joins lists of edges. Zero weights are no edges. An unweighted pair given twice is one edge, and repeats of a
    /// weighted arc add up. An undirected edge given in both directions gets the mean of the two.
    Graph(NodeNames names, std::span<const EdgeList> lists, Direction direction, Workspace& workspace)
        : names_(std::move(names)), direction_(direction) {
        build(lists, direction, workspace);
    }

    Graph(NodeNames names, const EdgeList& edges, Direction direction = Direction::undirected, int threads = 0);

    /// The same from rows with types or times, which it keeps beside the matrix. It also keeps rows that repeat.
    [[nodiscard]] static Graph from_records(NodeNames names, EdgeRecords records,
                                            Direction direction = Direction::undirected, int threads = 0);

    [[nodiscard]] Index size() const { return names_.size(); }
    [[nodiscard]] const NodeNames& names() const { return names_; }
    [[nodiscard]] const SparseMatrix& adjacency() const { return *adjacency_; }
    [[nodiscard]] const std::shared_ptr<const SparseMatrix>& shared_adjacency() const { return adjacency_; }
    [[nodiscard]] Direction direction() const { return direction_; }
    [[nodiscard]] bool directed() const { return direction_ == Direction::directed; }

    /// Arcs if directed; otherwise each edge counts once. Self-loops are included.
    [[nodiscard]] Index edge_count() const {
        return directed() ? adjacency_->nonZeros() : (adjacency_->nonZeros() + self_loops_) / 2;
    }
    [[nodiscard]] Index self_loop_count() const { return self_loops_; }
    /// Edges between two different nodes.
    [[nodiscard]] Index link_count() const { return edge_count() - self_loops_; }
    /// Whether any weight is not 1.
    [[nodiscard]] bool weighted() const { return weighted_; }
    /// The largest magnitude of a weight; 1 without edges.
    [[nodiscard]] double largest_weight() const { return largest_weight_ > 0 ? largest_weight_ : 1; }
    /// The first edge of negative weight, if there is one.
    [[nodiscard]] std::optional<NodePair> negative_edge() const { return negative_edge_; }

    /// Null for a plain graph, whose matrix says all that its rows did.
    [[nodiscard]] const EdgeRecords* records() const { return records_.get(); }
    [[nodiscard]] bool has_edge_types() const { return records_ && !records_->types.empty(); }
    [[nodiscard]] bool has_timestamps() const { return records_ && !records_->timestamps.empty(); }
    /// Null unless they were given. See also the sides of its names.
    [[nodiscard]] const Types* node_types() const { return node_types_.get(); }

    /// For a graph that was built from these very rows.
    [[nodiscard]] Graph with_records(EdgeRecords records) const;
    [[nodiscard]] Graph with_node_types(Types types) const;
    /// Whether the rows that it was built from repeat a pair, other than by listing every edge both ways.
    [[nodiscard]] bool has_repeats_in(std::span<const EdgeList> lists) const;

    /// Where a node's edges lead, ascending.
    [[nodiscard]] std::span<const Node> neighbors(Index node) const { return row_columns(*adjacency_, node); }
    [[nodiscard]] std::span<const double> weights(Index node) const { return row_values(*adjacency_, node); }

    /// The sum of the weights of a node's edges.
    [[nodiscard]] double degree(Index node) const {
        return std::accumulate(weights(node).begin(), weights(node).end(), 0.0);
    }

    /// 0 where there is no edge.
    [[nodiscard]] double weight(Node source, Node target) const {
        const std::span<const Node> row = neighbors(source);
        const auto found = std::lower_bound(row.begin(), row.end(), target);
        return found != row.end() && *found == target ? weights(source)[found - row.begin()] : 0;
    }

    /// Every edge with its weight, in ascending order; an undirected one has source <= target.
    [[nodiscard]] EdgeList edges() const;

    /// The same edges, each with the weight change(weight), which must not be zero.
    template <std::invocable<double> Change>
    [[nodiscard]] Graph reweighted(const Change& change) const {
        const auto adjacency = std::make_shared<SparseMatrix>(*adjacency_);
        for (double& weight : std::span(adjacency->valuePtr(), adjacency->nonZeros())) {
            weight = change(weight);
            detail::require(weight != 0, "an edge cannot get the weight 0");
        }
        Graph changed;
        changed.names_ = names_;
        changed.direction_ = direction_;
        changed.node_types_ = node_types_;
        changed.adopt(adjacency);
        return changed;
    }

    /// "(source, target)" by name, for messages.
    [[nodiscard]] std::string describe(NodePair pair) const {
        return detail::concat('(', names_.unique(pair.source), ", ", names_.unique(pair.target), ')');
    }

private:
    void adopt_entries(const EdgeList& entries, double asymmetry, int threads);

    std::shared_ptr<SparseMatrix> build(std::span<const EdgeList> lists, Direction direction, Workspace& workspace);

    void adopt(std::shared_ptr<const SparseMatrix> adjacency);

    void note_weight(NodePair pair, double value);

    /// Going down the rows meets the mirror images of a row's entries in order, so one cursor per row finds them.
    void symmetrize(SparseMatrix& matrix, double tolerance) const;

    [[noreturn]] void reject_asymmetry(NodePair pair) const;

    NodeNames names_;
    Direction direction_ = Direction::undirected;
    std::shared_ptr<const SparseMatrix> adjacency_ = std::make_shared<SparseMatrix>();
    std::shared_ptr<const EdgeRecords> records_;
    std::shared_ptr<const Types> node_types_;
    Index self_loops_ = 0;
    bool weighted_ = false;
    double largest_weight_ = 0;
    std::optional<NodePair> negative_edge_;
};

/// A row for each node of the side "user", and a column for each of the side "item". Both are named from 0.
[[nodiscard]] Graph bipartite_graph(Index rows, Index cols, EdgeList entries, int threads = 0);

template <EigenSparse Sparse>
[[nodiscard]] Graph bipartite_graph(const Sparse& matrix, int threads = 0) {
    return bipartite_graph(matrix.rows(), matrix.cols(), detail::entries_of(matrix), threads);
}

namespace detail {

inline void require_undirected(const Graph& graph, std::string_view method) {
    require(!graph.directed(), method, " needs an undirected graph; read it with `direction = undirected`");
}

/// The graph with its nodes renumbered in the order that a file would give them.
[[nodiscard]] Graph in_name_order(const NodeNames& names, EdgeRecords records, Direction direction, int threads);

/// Throws InvalidInput, naming an edge, if any weight is negative.
void require_unsigned(const Graph& graph, std::string_view method);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/graph/detail/graph.ipp>
#endif
