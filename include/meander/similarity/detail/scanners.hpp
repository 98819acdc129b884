/// Ways to deliver the scores of a block of sources, a tile of targets at a time.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include <meander/linalg/sparse_sums.hpp>
#include <meander/similarity/any_similarity.hpp>
#include <meander/similarity/dot_products.hpp>

namespace meander::detail {

struct Scan {
    std::span<const Node> sources;
    /// Targets beyond this many in the scanner's order are not needed.
    Index reach;
    /// For each source, the score below which nothing is needed. `consume` may raise them.
    std::span<const float> floors;
    /// Row k of the scores belongs to targets[k], and column j to sources[first + j].
    FunctionRef<void(Index first, std::span<const Node> targets, View<const float> scores)> consume;
    /// Whether a pair of sources[j] would still get in.
    FunctionRef<bool(Index j, Node target, float score)> wanted;
};

/// Computes whole rows.
class RowScanner {
public:
    static constexpr Index width = row_block;

    explicit RowScanner(AnySimilarity similarity)
        : similarity_(std::move(similarity)), order_(all_nodes(similarity_.size())) {}

    [[nodiscard]] std::span<const Node> order() const { return order_; }

    void operator()(const Scan& scan, Workspace& workspace) const {
        for_each_row_block<float>(similarity_, scan.sources, workspace, [&](Index, View<float> scores, Workspace&) {
            scan.consume(0, order_, scores.middle_rows(0, scan.reach));
        });
    }

private:
    AnySimilarity similarity_;
    std::vector<Node> order_;
};

/// Takes targets from the longest vector down, and stops where the Cauchy-Schwarz bound rules out the rest.
class NormScanner {
public:
    static constexpr Index width = 64;

    /// Targets beyond the `longest` are left out.
    explicit NormScanner(DotProducts products, Index longest = std::numeric_limits<Index>::max())
        : products_(std::move(products)),
          longest_(longest),
          order_(all_nodes(products_.size())),
          norms_(order_.size()) {
        const View<const float> targets = products_.targets();
        for (const Node v : order_) {
            for (Index k = 0; k < targets.cols(); ++k) norms_[v] += static_cast<double>(targets(v, k)) * targets(v, k);
            norms_[v] = std::sqrt(norms_[v]);
        }
        std::sort(order_.begin(), order_.end(),
                  [&](Node a, Node b) { return std::pair(norms_[a], b) > std::pair(norms_[b], a); });
    }

    [[nodiscard]] std::span<const Node> order() const { return order_; }

    void operator()(const Scan& scan, Workspace& workspace) const {
        constexpr Index tile = 96;
        constexpr double rounding_allowance = 1.001;
        const Matrix<float> queries = products_.queries(scan.sources);
        std::vector<double> lengths = column_dots<float>(queries, queries, workspace);
        for (double& length : lengths) length = rounding_allowance * std::sqrt(length);
        const Scratch<float> targets(workspace, tile, products_.dimensions());
        const Scratch<float> scores(workspace, tile, queries.cols());
        for (Index first = 0; first < std::min(scan.reach, longest_); first += tile) {
            bool hopeful = false;
            for (Index j = 0; j < queries.cols(); ++j)
                hopeful = hopeful || lengths[j] * norms_[order_[first]] >= scan.floors[j];
            if (!hopeful) return;
            const Index rows = std::min(tile, scan.reach - first);
            gather_rows(products_.targets(), order().subspan(first), targets.middle_rows(0, rows));
            gemm<false>(targets.middle_rows(0, rows), queries, scores.middle_rows(0, rows), Update::assign);
            scan.consume(0, order().subspan(first), scores.middle_rows(0, rows));
        }
    }

private:
    DotProducts products_;
    Index longest_;
    std::vector<Node> order_;
    std::vector<double> norms_;
};

/// For a similarity with sparse rows: visits just the targets that it lists.
template <HasSparseRows S>
class SparseScanner {
public:
    static constexpr Index width = 1024;

    explicit SparseScanner(S similarity) : similarity_(std::move(similarity)), order_(all_nodes(similarity_.size())) {}

    [[nodiscard]] std::span<const Node> order() const { return order_; }

    void operator()(const Scan& scan, Workspace& /*workspace*/) const {
        SparseRow row(similarity_.size());
        std::vector<float> scores;
        for (Index j = 0; j < std::ssize(scan.sources); ++j) {
            row.clear();
            const RowTail tail = similarity_.add_row(scan.sources[j], row);
            scores.clear();
            for (const Node target : row.nodes()) scores.push_back(static_cast<float>(row[target]));
            scan.consume(j, row.nodes(), {scores.data(), std::ssize(scores), 1});
            for (std::size_t k = 0; k < tail.nodes.size(); ++k) {
                const auto score = static_cast<float>(tail.factor * tail.values[k]);
                if (!scan.wanted(j, tail.nodes[k], score)) break;
                if (!row.contains(tail.nodes[k])) scan.consume(j, tail.nodes.subspan(k, 1), {&score, 1, 1});
            }
        }
    }

private:
    S similarity_;
    std::vector<Node> order_;
};

template <Similarity S>
auto scanner_for(const S& similarity) {
    if constexpr (std::same_as<S, DotProducts>) {
        return NormScanner(similarity);
    } else if constexpr (HasSparseRows<S>) {
        return SparseScanner<S>(similarity);
    } else {
        return RowScanner(similarity);
    }
}

}  // namespace meander::detail
