/// How alike the features of two nodes are, and those of each and of the other's neighbours.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <meander/features/detail/scaling.hpp>
#include <meander/similarity/detail/close_rows.hpp>

namespace meander::detail {

/// What follows from the features alone, and so is the same in every round of training.
struct FeatureSpace {
    static constexpr Index close_per_node = 16;

    FeatureCosine cosine;
    /// Each node's closest others, by their cosine: exactly up to 20,000 nodes, and beyond that nearly.
    Graph close;

    FeatureSpace(const Features& features, bool tames_outsized, int threads)
        : cosine(scaled(features, tames_outsized)),
          close(close_rows(cosine, close_per_node, std::max<Index>(4096, 400'000'000 / (features.size() + 1)),
                           threads)) {}

private:
    static Features scaled(const Features& features, bool tames_outsized) {
        const FeatureScaling scaling = FeatureScaling::by_rarity(features);
        return (tames_outsized ? scaling.taming_outsized(features) : scaling).scaled(features);
    }
};

/// For features that are not very sparse: each node's unit row, and beside it the mean of its neighbours', or its own
/// again if it has none. Otherwise empty.
inline Matrix<float> dense_profiles(const Features& units, const Graph& graph, Workspace& workspace) {
    const Index width = units.width();
    if (6 * units.matrix()->nonZeros() < units.size() * width) return {};
    const Index half = round_up(width, 32);
    Matrix<float> profiles = allocate_matrix<float>(units.size(), 2 * half);
    const View<float> rows = profiles;
    set_zero(rows, workspace);
    for_rows(rows.rows(), half, workspace, [&](Index u) {
        for (std::size_t e = 0; e < units.columns(u).size(); ++e)
            rows(u, units.columns(u)[e]) = static_cast<float>(units.values(u)[e]);
    });
    for_rows(rows.rows(), half, workspace, [&](Index u) {
        const std::span<const Node> neighbors = graph.neighbors(u);
        if (neighbors.empty()) std::copy_n(rows.row(u), half, rows.row(u) + half);
        for (const Node v : neighbors)
            axpy(1 / static_cast<float>(neighbors.size()), rows.row(v), rows.row(u) + half, half);
    });
    return profiles;
}

/// The cosines of one source at a time.
class Likeness {
public:
    /// Borrows all three. With `profiles`, it needs nothing else.
    Likeness(const FeatureCosine& cosine, const Graph& graph, View<const float> profiles)
        : cosine_(cosine),
          graph_(graph),
          profiles_(profiles),
          own_(cosine.width()),
          around_(cosine.width()),
          seen_(graph.size()) {}

    void start_from(Node source) {
        if (profiles_.rows() > 0) {
            source_ = source;
            return;
        }
        if (source_ >= 0) {
            cosine_.erase_from(own_, source_);
            for (const Node w : graph_.neighbors(source_)) cosine_.erase_from(around_, w);
        }
        source_ = source;
        seen_.clear();
        cosine_.add_to(own_, source);
        for (const Node w : graph_.neighbors(source))
            cosine_.add_to(around_, w, 1 / static_cast<double>(graph_.neighbors(source).size()));
    }

    /// Their cosine, and the mean cosine of each with the other's neighbours, or their own if it has none.
    [[nodiscard]] std::array<double, 3> with(Node target) {
        if (profiles_.rows() > 0) {
            const Index half = profiles_.cols() / 2;
            const float* const u = profiles_.row(source_);
            const float* const v = profiles_.row(target);
            return {dot(u, v, half), dot(u + half, v, half), dot(u, v + half, half)};
        }
        const double direct = to(target);
        double far = 0;
        for (const Node w : graph_.neighbors(target))
            far += to(w) / static_cast<double>(graph_.neighbors(target).size());
        return {direct, graph_.neighbors(source_).empty() ? direct : cosine_.against(around_, target),
                graph_.neighbors(target).empty() ? direct : far};
    }

private:
    double to(Node node) {
        if (!seen_.contains(node)) seen_.add(node, cosine_.against(own_, node));
        return seen_[node];
    }

    const FeatureCosine& cosine_;
    const Graph& graph_;
    View<const float> profiles_;
    Node source_ = -1;
    std::vector<double> own_;
    std::vector<double> around_;
    SparseRow seen_;
};

}  // namespace meander::detail
