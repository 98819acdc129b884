/// Ways to deliver the scores of a block of sources, a tile of targets at a time.
#pragma once

#include <concepts>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/config.hpp>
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

    void operator()(const Scan& scan, Workspace& workspace) const;

private:
    AnySimilarity similarity_;
    std::vector<Node> order_;
};

/// Takes targets from the longest vector down, and stops where the Cauchy-Schwarz bound rules out the rest.
class NormScanner {
public:
    static constexpr Index width = 64;

    /// Targets beyond the `longest` are left out.
    explicit NormScanner(DotProducts products, Index longest = std::numeric_limits<Index>::max());

    [[nodiscard]] std::span<const Node> order() const { return order_; }

    void operator()(const Scan& scan, Workspace& workspace) const;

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

#ifndef MEANDER_COMPILED
#include <meander/similarity/detail/scanners.ipp>
#endif
