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
    std::optional<Index> steps{};
    double teleport = 0.1;
    double alpha = 0.5;
    /// The paper's ablations turn these off.
    bool reinforcement = true;
    bool importance = true;
    bool dynamic_teleport = true;
};

struct ExplainOptions {
    Index size = 10;
    double budget = 0.1;
    CounterfactualWalkOptions walk{};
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

    static constexpr Situation with_examples = "with `examples`";

    [[nodiscard]] OptionFields declared() const {
        constexpr std::array<Situation, 3> unused{with_examples};
        return {
            {size, {.name = "size", .help = "The most counterfactuals in the summary", .range = {1, 1000}}},
            {budget,
             {.name = "budget",
              .help = "The distance within which a graph is covered: edits, as a share of both graphs' nodes and edges",
              .range = Range::positive()}},
            {rounds,
             {.name = "rounds",
              .help = "Of local search: one for every 15 inputs, from 24 to 128, or to 32 with another distance. 0 "
                      "gives the paper's method",
              .range = {0},
              .chosen = true,
              .unused = unused}},
            {walk.steps,
             {.name = "steps",
              .help = "Of the walk: 5 for each input, or 25 without local search, from 2000 to 50,000",
              .range = {0},
              .chosen = true,
              .unused = unused}},
            {walk.teleport,
             {.name = "teleport",
              .help = "The chance of a jump to an input at each step",
              .range = Range::within_zero_and_one(),
              .unused = unused}},
            {walk.alpha,
             {.name = "alpha",
              .help = "In a neighbour's importance, the share of the inputs that it covers, against those that nothing "
                      "covers yet",
              .range = {0, 1},
              .unused = unused}},
            {walk.reinforcement,
             {.name = "reinforcement", .help = "The walk favours graphs that it has visited", .unused = unused}},
            {walk.importance,
             {.name = "importance", .help = "The walk favours graphs that cover many inputs", .unused = unused}},
            {walk.dynamic_teleport,
             {.name = "dynamic_teleport",
              .help = "The walk jumps to inputs that are little covered",
              .unused = unused}}};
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
