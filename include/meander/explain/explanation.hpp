/// What goes into a counterfactual explanation, and what comes out.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <meander/core/options.hpp>
#include <meander/explain/edits.hpp>
#include <meander/explain/moves.hpp>
#include <meander/explain/valence.hpp>

namespace meander {

struct CounterfactualWalkOptions {
    /// Unless given, 5 for each input, or 25 if no local search follows; from 2,000 to 50,000.
    std::optional<Index> steps{};
    /// The chance of a jump to an input at each step.
    double teleport = 0.1;
    /// A neighbour's importance is alpha * the inputs it covers + (1 - alpha) * those that no candidate covers yet.
    double alpha = 0.5;
    /// The paper's ablations: without these, the walk ignores visits, importance, and coverage when it jumps.
    bool reinforcement = true;
    bool importance = true;
    bool dynamic_teleport = true;
};

struct ExplainOptions {
    /// The most counterfactuals in the summary.
    Index size = 10;
    /// An input is covered by a counterfactual within this distance.
    double budget = 0.1;
    CounterfactualWalkOptions walk{};
    /// Of local search on the summary. The time is about proportional; 0 gives the paper's method. Unless given, one
    /// for every 15 inputs, from 24 to 128, or to 32 if each move must be measured anew, as with a learned distance.
    std::optional<int> rounds{};
    /// The labels that a move may give a node. Unless given, all that occur in the graphs.
    std::vector<Label> labels{};
    /// Constraints, such as a ValenceRule. They are called by one thread at a time.
    std::function<bool(const LabelledGraph&, const Move&)> allow_move{};
    std::function<bool(const LabelledGraph&)> allow_graph{};
    /// The labels that a move may give an edge. Unless given, all that occur.
    std::vector<Label> edge_labels{};
    /// Built-in constraints, which need no turns. No move splits a graph, but an input may be in several parts.
    std::optional<ValenceRule> valences{};
    bool connected = false;
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static void each_choice(auto& self, const auto& visit) {
        visit("steps", self.walk.steps);
        visit("rounds", self.rounds);
    }
};

/// How to turn a graph into its nearest counterfactual.
struct Recourse {
    /// Positions among the graphs that were given, and in the summary.
    Index graph = 0;
    Index counterfactual = 0;
    /// Under the edit distance, this is the script's own length, as a share of both graphs' nodes and edges.
    double distance = 0;
    /// For each of the graph's nodes, its node in the counterfactual, or -1.
    std::vector<Node> mapping{};
    std::vector<Edit> edits{};
};

struct Explanation {
    /// The graphs that the classifier rejects.
    std::vector<Index> inputs{};
    /// In order of the coverage that each adds. There are fewer than were asked for if no more would help.
    std::vector<LabelledGraph> counterfactuals{};
    /// One for each input, also beyond the budget; none if no counterfactual was found.
    std::vector<Recourse> recourse{};
    /// The share of the inputs within the budget; 0 if there are none.
    double coverage = 0;
    /// The median distance; NaN without recourse.
    double median_cost = NAN;
    ExplainOptions choices{};
};

}  // namespace meander
