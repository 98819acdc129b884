#pragma once

#include <array>
#include <span>
#include <vector>

#include <meander/graph/graph.hpp>
#include <meander/linalg/sparse_sums.hpp>

namespace meander::detail {

/// Single entries of D M^t for t = 2, 3 and 4, from one source at a time. Two steps are taken forward from the source,
/// and the others back from each target, so the cost follows the neighbourhoods and not the size of the graph.
class LocalWalk {
public:
    /// `inverse_degrees` is 0 for an isolated node. Both are borrowed.
    LocalWalk(const Graph& graph, std::span<const double> inverse_degrees)
        : graph_(graph), inverse_degrees_(inverse_degrees), two_(graph.size()), three_(graph.size(), unknown) {}

    void start_from(Node source) {
        for (const Node node : reached_) two_[node] = 0;
        for (const Node node : known_) three_[node] = unknown;
        reached_.clear();
        known_.clear();
        for (std::size_t k = 0; k < graph_.neighbors(source).size(); ++k) {
            const Node w = graph_.neighbors(source)[k];
            const double flow = graph_.weights(source)[k] * inverse_degrees_[w];
            const std::span<const Node> further = graph_.neighbors(w);
            const std::span<const double> weights = graph_.weights(w);
            for (std::size_t e = 0; e < further.size(); ++e) two_[further[e]] += static_cast<float>(flow * weights[e]);
            reached_.insert(reached_.end(), further.begin(), further.end());
        }
        // From here on, entries are held divided by their node's degree, as the next step needs them.
        std::size_t distinct = 0;
        for (const Node node : reached_) {
            if (three_[node] != unknown) continue;
            three_[node] = 0;
            two_[node] *= static_cast<float>(inverse_degrees_[node]);
            reached_[distinct++] = node;
        }
        reached_.resize(distinct);
        for (const Node node : reached_) three_[node] = unknown;
    }

    [[nodiscard]] std::array<double, 3> flows_to(Node target) {
        if (inverse_degrees_[target] == 0) return {};
        double four = 0;
        for (std::size_t k = 0; k < graph_.neighbors(target).size(); ++k)
            four += graph_.weights(target)[k] * three(graph_.neighbors(target)[k]);
        return {two_[target] / inverse_degrees_[target], three(target) / inverse_degrees_[target], four};
    }

private:
    static constexpr float unknown = -1;

    float three(Node node) {
        if (three_[node] != unknown) return three_[node];
        const std::span<const Node> neighbors = graph_.neighbors(node);
        const std::span<const double> weights = graph_.weights(node);
        std::array<double, 2> sums{};
        std::size_t e = 0;
        for (; e + 1 < neighbors.size(); e += 2) {
            sums[0] += weights[e] * two_[neighbors[e]];
            sums[1] += weights[e + 1] * two_[neighbors[e + 1]];
        }
        if (e < neighbors.size()) sums[0] += weights[e] * two_[neighbors[e]];
        known_.push_back(node);
        return three_[node] = static_cast<float>((sums[0] + sums[1]) * inverse_degrees_[node]);
    }

    const Graph& graph_;
    std::span<const double> inverse_degrees_;
    std::vector<float> two_;
    std::vector<float> three_;
    std::vector<Node> reached_;
    std::vector<Node> known_;
};

}  // namespace meander::detail
