/// What the walk and the local search share: the inputs, the user's functions, and the choice of moves.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <mutex>
#include <numeric>
#include <span>
#include <vector>

#include <meander/explain/detail/sketch.hpp>
#include <meander/explain/detail/tracker.hpp>
#include <meander/explain/explanation.hpp>

namespace meander::detail {

[[nodiscard]] inline bool accepted(double probability) { return probability >= 0.5; }

/// Moves with the graphs that they lead to, and the classifier's verdicts. A forbidden graph is left out.
struct Outcomes {
    /// Positions among the moves that were offered.
    std::vector<Node> moves{};
    std::vector<LabelledGraph> graphs{};
    std::vector<double> probabilities{};
};

/// Borrows its options.
struct Problem {
    /// The walk follows no input that is more budgets than this from its start.
    static constexpr double reach = 1.5;

    const ExplainOptions& options;
    Classify classify;
    /// What a move may use, and the same with the common ones repeated.
    std::vector<Label> labels;
    std::vector<Label> edge_labels;
    std::vector<Label> likely_labels{};
    std::vector<Label> likely_edge_labels{};
    std::vector<LabelledGraph> inputs{};
    std::vector<Sketch> sketches{};
    MakeTracker track{};
    mutable std::mutex constraints{};

    [[nodiscard]] std::vector<Move> allowed_moves(const LabelledGraph& graph, Random& random) const {
        return allowed(graph, moves_of(graph, labels, edge_labels, random));
    }

    [[nodiscard]] std::vector<Move> allowed(const LabelledGraph& graph, std::vector<Move> moves) const {
        if (options.valences) std::erase_if(moves, [&](const Move& move) { return !(*options.valences)(graph, move); });
        if (!options.allow_move) return moves;
        const std::lock_guard lock(constraints);
        std::erase_if(moves, [&](const Move& move) { return !options.allow_move(graph, move); });
        return moves;
    }

    [[nodiscard]] bool allows(const LabelledGraph& graph, bool surely_connected = false) const {
        if (options.connected && !surely_connected && !is_connected(graph)) return false;
        if (!options.allow_graph) return true;
        const std::lock_guard lock(constraints);
        return options.allow_graph(graph);
    }

    [[nodiscard]] Outcomes try_moves(const LabelledGraph& graph, std::span<const Move> moves,
                                     std::span<const Node> chosen) const {
        Outcomes outcomes;
        const bool connected = options.connected && !chosen.empty() && is_connected(graph);
        for (const Node m : chosen) {
            LabelledGraph after = moved(graph, moves[m]);
            if (!allows(after, connected)) continue;
            outcomes.moves.push_back(m);
            outcomes.graphs.push_back(std::move(after));
        }
        if (!outcomes.graphs.empty()) outcomes.probabilities = classify(outcomes.graphs);
        return outcomes;
    }

    [[nodiscard]] std::unique_ptr<Tracker> track_all(LabelledGraph graph) const {
        return track(std::move(graph), all_nodes(std::ssize(inputs)));
    }

    /// Follows the inputs that most resemble a graph.
    [[nodiscard]] std::unique_ptr<Tracker> track_similar(const LabelledGraph& graph, std::uint64_t seed) const {
        std::vector<Node> similar;
        for (const auto& each : most_similar(sketch_of(graph), sketches, all_nodes(std::ssize(inputs)), 24))
            similar.push_back(each.second);
        std::unique_ptr<Tracker> tracker = track(graph, std::move(similar));
        tracker->survey([&](Node) { return reach * options.budget; }, 2, seed, false);
        return tracker;
    }
};

/// Each of the labels as often as the root of its count among those that `occur`, and at least once.
inline std::vector<Label> by_frequency(std::span<const Label> labels, const std::vector<Label>& occur) {
    std::vector<Label> repeated;
    for (const Label label : labels)
        repeated.insert(repeated.end(), 1 + static_cast<std::size_t>(std::sqrt(std::ranges::count(occur, label))),
                        label);
    return repeated;
}

/// Weights that give each kind of move the same total. Else the absent edges, which are many, would be all that is
/// tried.
inline std::vector<double> balanced_by_kind(std::span<const Move> moves) {
    std::array<double, Move::kinds> shares{};
    for (const Move& move : moves) ++shares[static_cast<std::size_t>(move.kind)];
    for (double& share : shares) share = 1 / std::max(share, 1.0);
    std::vector<double> weights;
    weights.reserve(moves.size());
    for (const Move& move : moves) weights.push_back(shares[static_cast<std::size_t>(move.kind)]);
    return weights;
}

struct Draws {
    std::vector<Node> positions{};
    /// How often each was drawn.
    std::vector<double> counts{};
};

/// Draws in proportion to the weights, one from each of `count` equal strata. Nothing, if all weights are zero.
inline Draws draw_stratified(std::span<const double> weights, Index count, Random& random) {
    const double stratum = std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(count);
    Draws draws;
    double passed = 0;
    double mark = stratum * random.uniform();
    for (Index k = 0, drawn = 0; k < std::ssize(weights); ++k) {
        const Index before = drawn;
        for (passed += weights[k]; drawn < count && mark < passed;)
            mark = stratum * (static_cast<double>(++drawn) + random.uniform());
        if (drawn == before) continue;
        draws.positions.push_back(static_cast<Node>(k));
        draws.counts.push_back(static_cast<double>(drawn - before));
    }
    return draws;
}

inline std::vector<Move> moves_at(std::span<const Move> moves, std::span<const Node> positions) {
    std::vector<Move> chosen(positions.size());
    std::transform(positions.begin(), positions.end(), chosen.begin(), [&](Node m) { return moves[m]; });
    return chosen;
}

}  // namespace meander::detail
