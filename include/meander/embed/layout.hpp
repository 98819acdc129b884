/// Places vectors in the plane so that near neighbours stay near, for a picture. Each point is pulled towards its
/// neighbours and pushed from random others, as in UMAP (McInnes, Healy and Melville, 2018). Distances between
/// clusters mean little.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <meander/similarity/ranking.hpp>

namespace meander {

struct LayoutOptions {
    /// Of more nodes, this many are drawn at random.
    Index most_nodes = 4000;
    std::uint64_t seed = 0;
    int threads = 0;
};

struct PlacedNode {
    Node node;
    float x;
    float y;
};

/// Nodes whose vector is zero are left out.
[[nodiscard]] inline std::vector<PlacedNode> layout(View<const float> vectors, const LayoutOptions& options = {}) {
    constexpr int epochs = 200;
    constexpr int pushes = 5;
    Random random(options.seed);
    std::vector<Node> nodes = random.permutation(vectors.rows());
    std::erase_if(nodes, [&](Node node) {
        return std::all_of(vectors.row(node), vectors.row(node) + vectors.cols(), [](float x) { return x == 0; });
    });
    nodes.resize(std::min(std::ssize(nodes), options.most_nodes));
    Matrix<float> sample(nodes.size(), vectors.cols());
    gather_rows(vectors, nodes, view(sample));
    Workspace workspace(1);
    normalize_rows(view(sample), workspace);

    // The leading dimensions give the coarse arrangement.
    std::vector<PlacedNode> placed;
    const auto start = [&](Index i, Index j) {
        return (j < sample.cols() ? 10 * sample(i, j) : 0) + static_cast<float>(random.normal());
    };
    for (Index i = 0; i < sample.rows(); ++i) placed.push_back({nodes[i], start(i, 0), start(i, 1)});

    const Index neighbors = std::clamp<Index>(sample.rows() / 6, 1, 12);
    std::vector<ScoredPair> ties = nearest_neighbors(std::move(sample), {.top = neighbors, .threads = options.threads});
    random.shuffle(ties);
    for (int epoch = 0; epoch < epochs; ++epoch) {
        const float rate = 0.5F * (1 - static_cast<float>(epoch) / epochs);
        const auto move = [rate](PlacedNode& point, const PlacedNode& other, bool pull) {
            const float dx = other.x - point.x;
            const float dy = other.y - point.y;
            const float square = dx * dx + dy * dy;
            const float force = pull ? 2 / (1 + square) : -2 / ((1 + square) * (0.01F + square));
            point.x += rate * std::clamp(force * dx, -4.0F, 4.0F);
            point.y += rate * std::clamp(force * dy, -4.0F, 4.0F);
        };
        for (const ScoredPair& tie : ties) {
            move(placed[tie.source], placed[tie.target], true);
            move(placed[tie.target], placed[tie.source], true);
            for (int push = 0; push < pushes; ++push)
                move(placed[tie.source], placed[random.below(placed.size())], false);
        }
    }
    return placed;
}

}  // namespace meander
