#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include <meander/core/options.hpp>
#include <meander/linalg/detail/model_checks.hpp>
#include <meander/substructure/subtrees.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

MEANDER_API std::vector<int> smallest_rings(const LabelledGraph& graph) {
    constexpr int reach = 3;
    struct Visit {
        Node from = -1;
        Node branch = 0;
        int depth = 0;
    };
    std::vector<int> rings(graph.size());
    std::vector<Visit> visits(graph.size());
    std::vector<Node> queue(graph.size());
    for (Node u = 0; u < graph.size(); ++u) {
        if (graph.degree(u) < 2) continue;
        int ring = 2 * reach + 1;
        visits[u] = {.from = u};
        std::size_t end = 0;
        for (const Node v : graph.neighbors(u)) visits[queue[end++] = v] = {u, v, 1};
        for (std::size_t k = 0; k < end && 2 * visits[queue[k]].depth + 1 < ring; ++k) {
            const Visit here = visits[queue[k]];
            for (const Node v : graph.neighbors(queue[k])) {
                if (visits[v].from != u) {
                    visits[queue[end++] = v] = {u, here.branch, here.depth + 1};
                } else if (v != u && visits[v].branch != here.branch) {
                    ring = std::min(ring, here.depth + visits[v].depth + 1);
                }
            }
        }
        rings[u] = ring % (2 * reach + 1);
    }
    return rings;
}

MEANDER_API std::vector<Color> KeyTable::keys() const {
    std::vector<Color> all(size_);
    for (const Slot& slot : slots_) {
        if (slot.number >= 0) all[slot.number] = slot.key;
    }
    return all;
}

inline Color edge_color(Label label) { return seen_along(label, scramble(1)); }

MEANDER_API std::vector<Subtree> subtrees_of(const LabelledGraph& graph) {
    constexpr int plain_rounds = 5;
    constexpr int ring_rounds = 2;
    std::vector<Subtree> found;
    found.reserve(static_cast<std::size_t>(graph.size()) * (plain_rounds + ring_rounds + 2) +
                  2 * static_cast<std::size_t>(graph.edge_count()));
    KeyTable seen(static_cast<Index>(found.capacity()));
    std::vector<Color> counts(found.capacity());
    const auto add = [&](Color color, float value, Node root, int radius) {
        const Color before = counts[seen.insert(color)]++;
        found.push_back({scramble(color + before), value, root, radius, before == 0});
    };
    const auto add_family = [&](std::vector<Color> colors, int rounds, double length, bool plain) {
        const auto each = static_cast<float>(length / std::sqrt((rounds + 1.0) * graph.size()));
        for (int round = 0; round <= rounds; ++round) {
            if (round > 0) colors = refined(graph, colors);
            for (Node u = 0; u < graph.size(); ++u) add(colors[u], each, u, plain ? round : 0);
        }
    };
    std::vector<Color> colors = colors_after(graph, 0);
    add_family(colors, plain_rounds, 1, true);
    // Single edges too, or a label that matters anywhere would have to be learned in each surrounding.
    const auto value = static_cast<float>(0.5 / std::sqrt(2.0 * graph.edge_count() + 1));
    for (const auto [u, v] : graph.edges()) {
        add(edge_color(graph.edge_label(u, v)), value, u, 0);
        add(seen_along(graph.edge_label(u, v), scramble(colors[u] + colors[v])), value, u, 0);
    }
    const std::vector<int> rings = smallest_rings(graph);
    for (Node u = 0; u < graph.size(); ++u) colors[u] = scramble(colors[u] + 1 + rings[u]);
    add_family(std::move(colors), ring_rounds, 0.5, false);
    return found;
}

MEANDER_API void require_valid(const SubtreeModel& model) {
    require(!model.classes.empty(), "the model is not trained");
    require_shape(model.weights, model.features.size() + 1, std::ssize(model.classes), "weights");
}

}  // namespace detail

MEANDER_API bool SubtreeModel::knows_edge_label(Label label) const {
    return !edge_labels || features.find(detail::scramble(detail::edge_color(label))) >= 0;
}

MEANDER_API std::vector<double> SubtreeModel::probabilities(const LabelledGraph& graph) const {
    detail::require(!classes.empty(), "the model is not trained");
    detail::require_model(weights.rows() == features.size() + 1 && weights.cols() == std::ssize(classes),
                          "its weights do not fit its subtrees and classes");
    std::vector<double> logits(view(weights).row(features.size()), view(weights).row(features.size() + 1));
    const std::vector<detail::Subtree> subtrees = edge_labels || !graph.has_edge_labels()
                                                      ? detail::subtrees_of(graph)
                                                      : detail::subtrees_of(without_edge_labels(graph));
    for (const detail::Subtree& subtree : subtrees) features.fetch(subtree.key);
    for (const detail::Subtree& subtree : subtrees) {
        const Node row = features.find(subtree.key);
        for (Index c = 0; row >= 0 && c < weights.cols(); ++c) logits[c] += subtree.value * weights(row, c);
    }
    detail::softmax(std::span(logits));
    return logits;
}

}  // namespace meander
