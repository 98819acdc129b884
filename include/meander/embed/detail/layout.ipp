#pragma once

#include <algorithm>

#include <meander/core/random.hpp>
#include <meander/embed/layout.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/similarity/neighbors.hpp>
#include <meander/similarity/ranking.hpp>

namespace meander {

MEANDER_API std::vector<PlacedNode> layout(View<const float> vectors, const LayoutOptions& options) {
    constexpr int epochs = 200;
    constexpr int pushes = 5;
    Random random(options.seed);
    std::vector<Node> nodes = random.permutation(vectors.rows());
    std::erase_if(nodes, [&](Node node) {
        return std::all_of(vectors.row(node), vectors.row(node) + vectors.cols(), [](float x) { return x == 0; });
    });
    nodes.resize(std::min(std::ssize(nodes), options.most_nodes));
    Matrix<float> sample(nodes.size(), vectors.cols());
    detail::gather_rows(vectors, nodes, view(sample));
    Workspace workspace(1);
    normalize_rows(view(sample), workspace);

    // The leading dimensions give the coarse arrangement.
    std::vector<PlacedNode> placed;
    const auto start = [&](Index i, Index j) {
        return (j < sample.cols() ? 10 * sample(i, j) : 0) + static_cast<float>(random.normal());
    };
    for (Index i = 0; i < sample.rows(); ++i) placed.push_back({nodes[i], start(i, 0), start(i, 1)});

    const Index neighbors = std::clamp<Index>(sample.rows() / 6, 1, 12);
    std::vector<ScoredPair> ties = nearest_neighbors(sample, {.top = neighbors, .threads = options.threads});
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

MEANDER_API std::vector<PlacedNode> place_all(View<const float> vectors, std::span<const PlacedNode> drawn,
                                              const LayoutOptions& options) {
    constexpr Index grain = 256;
    std::vector<Node> anchors;
    for (const PlacedNode& point : drawn) anchors.push_back(point.node);
    Matrix<float> sample(anchors.size(), vectors.cols());
    detail::gather_rows(vectors, anchors, view(sample));
    Workspace workspace(options.threads);
    normalize_rows(view(sample), workspace);
    const Matrix<float> columns = transposed<float>(view(sample));
    std::vector<PlacedNode> all(vectors.rows());
    workspace.for_each(detail::ceil_div(vectors.rows(), grain), [&](Index piece, Workspace& local) {
        const detail::Scratch<float> scores(local, std::min(grain, vectors.rows() - piece * grain), columns.cols());
        multiply(vectors.middle_rows(piece * grain, scores.rows()), columns, scores, local);
        for (Index i = 0; i < scores.rows(); ++i) {
            const auto node = static_cast<Node>(piece * grain + i);
            const float* const best = std::max_element(scores.row(i), scores.row(i + 1));
            const PlacedNode near = !drawn.empty() && *best > 0 ? drawn[best - scores.row(i)] : PlacedNode{node, 0, 0};
            Random random(options.seed, node);
            const auto aside = [&] { return static_cast<float>(0.1 * random.normal()); };
            all[node] = {node, near.x + aside(), near.y + aside()};
        }
    });
    for (const PlacedNode& point : drawn) all[point.node] = point;
    return all;
}

}  // namespace meander
