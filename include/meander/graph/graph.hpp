#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <meander/core/finite.hpp>
#include <meander/graph/detail/assemble.hpp>
#include <meander/graph/edges.hpp>
#include <meander/graph/names.hpp>
#include <meander/linalg/sparse.hpp>

namespace meander {

/// Any Eigen sparse matrix, map or expression of numbers.
template <class T>
concept EigenSparse = std::derived_from<T, Eigen::SparseMatrixBase<T>> && std::is_arithmetic_v<typename T::Scalar>;

namespace detail {

/// Throws TooLarge unless a graph of this size can be built.
inline void require_graph_size(double nodes, double edges) {
    detail::require_index_range(nodes, "nodes");
    require_memory(48 * nodes + 48 * edges, concat("a graph of ", nodes, " nodes and ", edges, " edges"),
                   "use a smaller one");
}

}  // namespace detail

/// Named nodes and an adjacency matrix whose entries are finite and not zero. A self-loop of weight w is A_uu = w.
/// Immutable; copies share their storage, so whatever is built on a graph keeps it alive.
class Graph {
public:
    Graph() = default;

    /// Copies a matrix, which must be symmetric unless the graph is directed. Without names, nodes are "0", "1", ...
    template <EigenSparse Adjacency>
    explicit Graph(const Adjacency& matrix, NodeNames names = {}, Direction direction = Direction::undirected,
                   int threads = 0)
        : names_(std::move(names)), direction_(direction) {
        require(matrix.rows() == matrix.cols(), "an adjacency matrix must be square, but this one is ", matrix.rows(),
                " x ", matrix.cols());
        detail::require_graph_size(static_cast<double>(matrix.rows()), 0);
        if (names_.size() == 0) names_ = NodeNames::numbered(matrix.rows());
        require(size() == matrix.rows(), "there are ", size(), " names for ", matrix.rows(), " nodes");

        using Evaluator = Eigen::internal::evaluator<Adjacency>;
        const Evaluator evaluator(matrix);
        EdgeList entries;
        for (Index outer = 0; outer < matrix.outerSize(); ++outer) {
            for (typename Evaluator::InnerIterator entry(evaluator, outer); entry; ++entry) {
                entries.add({static_cast<Node>(entry.row()), static_cast<Node>(entry.col())},
                            static_cast<double>(entry.value()));
            }
        }
        Workspace workspace(threads);
        const auto adjacency = build({&entries, 1}, Direction::directed, workspace);
        // A matrix that came out of arithmetic is symmetric only to rounding.
        if (!directed()) symmetrize(*adjacency, 64 * std::numeric_limits<typename Adjacency::Scalar>::epsilon());
    }

    /// Joins lists of edges. Zero weights are no edges. An unweighted pair given twice is one edge, and repeats of a
    /// weighted arc add up. An undirected edge given in both directions gets the mean of the two.
    Graph(NodeNames names, std::span<const EdgeList> lists, Direction direction, Workspace& workspace)
        : names_(std::move(names)), direction_(direction) {
        build(lists, direction, workspace);
    }

    Graph(NodeNames names, const EdgeList& edges, Direction direction = Direction::undirected, int threads = 0)
        : names_(std::move(names)), direction_(direction) {
        Workspace workspace(threads);
        build({&edges, 1}, direction, workspace);
    }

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
    [[nodiscard]] EdgeList edges() const {
        EdgeList list;
        list.pairs.reserve(edge_count());
        list.weights.reserve(edge_count());
        for (Node u = 0; u < size(); ++u) {
            for (std::size_t k = 0; k < neighbors(u).size(); ++k) {
                if (directed() || u <= neighbors(u)[k]) list.add({u, neighbors(u)[k]}, weights(u)[k]);
            }
        }
        return list;
    }

    /// The same edges, each with the weight change(weight), which must not be zero.
    template <std::invocable<double> Change>
    [[nodiscard]] Graph reweighted(const Change& change) const {
        const auto adjacency = std::make_shared<SparseMatrix>(*adjacency_);
        for (double& weight : std::span(adjacency->valuePtr(), adjacency->nonZeros())) {
            weight = change(weight);
            require(weight != 0, "an edge cannot get the weight 0");
        }
        Graph changed;
        changed.names_ = names_;
        changed.direction_ = direction_;
        changed.adopt(adjacency);
        return changed;
    }

    /// "(source, target)" by name, for messages.
    [[nodiscard]] std::string describe(NodePair pair) const {
        return concat('(', names_.unique(pair.source), ", ", names_.unique(pair.target), ')');
    }

private:
    std::shared_ptr<SparseMatrix> build(std::span<const EdgeList> lists, Direction direction, Workspace& workspace) {
        auto adjacency = std::make_shared<SparseMatrix>();
        detail::assemble(size(), lists, direction, *adjacency, workspace);
        adopt(adjacency);
        return adjacency;
    }

    void adopt(std::shared_ptr<const SparseMatrix> adjacency) {
        adjacency_ = std::move(adjacency);
        for (Node u = 0; u < size(); ++u) {
            self_loops_ += std::count(neighbors(u).begin(), neighbors(u).end(), u);
            for (const double& value : weights(u)) {
                if (!detail::is_finite(value) || value != 1)
                    note_weight({u, neighbors(u)[&value - weights(u).data()]}, value);
                largest_weight_ = std::max(largest_weight_, std::abs(value));
            }
        }
    }

    void note_weight(NodePair pair, double value) {
        if (!detail::is_finite(value)) {
            throw InvalidInput(concat("entry ", describe(pair), " is ", value, ", but weights must be finite"));
        }
        weighted_ = true;
        if (value < 0 && !negative_edge_) negative_edge_ = pair;
    }

    /// Going down the rows meets the mirror images of a row's entries in order, so one cursor per row finds them.
    void symmetrize(SparseMatrix& matrix, double tolerance) const {
        const Node* const offsets = matrix.outerIndexPtr();
        const Node* const columns = matrix.innerIndexPtr();
        double* const values = matrix.valuePtr();
        std::vector<Node> cursors(offsets, offsets + size());
        for (Node u = 0; u < size(); ++u) {
            for (Index entry = offsets[u]; entry < offsets[u + 1]; ++entry) {
                const Node v = columns[entry];
                const Index mirror = cursors[v]++;
                const bool exhausted = mirror == offsets[v + 1];
                if (!exhausted && columns[mirror] < u) reject_asymmetry({v, columns[mirror]});
                if (exhausted || columns[mirror] > u ||
                    std::abs(values[entry] - values[mirror]) > tolerance * std::abs(values[entry])) {
                    reject_asymmetry({u, v});
                }
                values[mirror] = values[entry];
            }
        }
    }

    [[noreturn]] void reject_asymmetry(NodePair pair) const {
        throw InvalidInput(concat("the adjacency matrix is not symmetric: entry ", describe(pair), " is ",
                                  weight(pair.source, pair.target), ", but entry ",
                                  describe({pair.target, pair.source}), " is ", weight(pair.target, pair.source),
                                  "; store both triangles, or set `direction = directed`"));
    }

    NodeNames names_;
    Direction direction_ = Direction::undirected;
    std::shared_ptr<const SparseMatrix> adjacency_ = std::make_shared<SparseMatrix>();
    Index self_loops_ = 0;
    bool weighted_ = false;
    double largest_weight_ = 0;
    std::optional<NodePair> negative_edge_;
};

namespace detail {

/// The graph with its nodes renumbered in the order that a file would give them.
[[nodiscard]] inline Graph in_name_order(const NodeNames& names, EdgeList edges, Direction direction, int threads) {
    std::vector<Node> place(names.size());
    for (Node k = 0; k < names.size(); ++k) place[names.in_order()[k]] = k;
    for (NodePair& pair : edges.pairs) pair = {place[pair.source], place[pair.target]};
    return {std::ranges::is_sorted(place) ? names : names.select(names.in_order()), edges, direction, threads};
}

/// Throws InvalidInput, naming an edge, if any weight is negative.
inline void require_unsigned(const Graph& graph, std::string_view method) {
    if (const std::optional<NodePair> edge = graph.negative_edge()) {
        throw InvalidInput(
            concat("edge ", graph.describe(*edge), " has the negative weight ",
                   graph.weight(edge->source, edge->target), ", which ", method,
                   " cannot take; POLE embeds signed graphs and predicts their links, or read it `unweighted`"));
    }
}

inline void require_undirected(const Graph& graph, std::string_view method) {
    require(!graph.directed(), method, " needs an undirected graph; read it with `direction = undirected`");
}

}  // namespace detail

}  // namespace meander
