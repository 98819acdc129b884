/// GCFExplainer's vertex-reinforced walk on the edit map.
///
/// The stretches between two jumps run in parallel, a few at a time, on the table as it was before them. Each is
/// measured against the inputs that most resemble its start, since in ten moves it comes close to no others.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include <meander/explain/detail/candidates.hpp>
#include <meander/explain/detail/problem.hpp>

namespace meander::detail {

class CounterfactualWalk {
public:
    explicit CounterfactualWalk(const Problem& problem)
        : problem_(problem),
          options_(problem.options.walk),
          near_(walk_budget_share * problem.options.budget),
          table_(std::max<Index>(std::ssize(problem.inputs), 256), std::ssize(problem.inputs)),
          starts_(problem.inputs.size()) {}

    [[nodiscard]] const CandidateTable& table() const { return table_; }

    void run(Index steps, Workspace& workspace) {
        constexpr Index stretches_together = 16;
        Random random(problem_.options.seed, -1);
        for (Index taken = 0; taken < steps;) {
            report(problem_.options.progress, "walking", static_cast<double>(taken) / static_cast<double>(steps));
            const AliasTable jump(jump_weights());
            std::vector<Stretch> stretches;
            for (; std::ssize(stretches) < stretches_together && taken < steps; taken += 1 + stretches.back().moves) {
                Stretch& stretch = stretches.emplace_back(Stretch{.start = jump(random), .seed = random.bits()});
                while (taken + stretch.moves + 1 < steps && random.uniform() >= options_.teleport) ++stretch.moves;
            }
            workspace.for_each(std::ssize(stretches), [&](Index k, Workspace&) { walk(stretches[k]); });
            for (Stretch& stretch : stretches) {
                if (stretch.new_start) starts_[stretch.start] = std::move(stretch.new_start);
                for (Candidate& candidate : stretch.visited) table_.visit(std::move(candidate));
            }
        }
    }

private:
    struct Stretch {
        Node start = 0;
        std::uint64_t seed = 0;
        Index moves = 0;
        std::unique_ptr<Tracker> new_start{};
        std::vector<Candidate> visited{};
    };

    [[nodiscard]] std::vector<double> jump_weights() const {
        const std::vector<int>& covering = table_.covering();
        const int least = *std::min_element(covering.begin(), covering.end());
        std::vector<double> weights(covering.size(), 1);
        for (std::size_t i = 0; i < covering.size() && options_.dynamic_teleport; ++i)
            weights[i] = std::exp(least - covering[i]);
        return weights;
    }

    void walk(Stretch& stretch) const {
        Random random(stretch.seed);
        if (!starts_[stretch.start])
            stretch.new_start = problem_.track_similar(problem_.inputs[stretch.start], random.bits());
        const std::unique_ptr<Tracker> tracker =
            (stretch.new_start ? stretch.new_start : starts_[stretch.start])->clone();
        std::vector<Node> focus = all_nodes(std::ssize(tracker->inputs()));
        std::erase_if(focus,
                      [&](Node slot) { return tracker->distances()[slot] > Problem::reach * problem_.options.budget; });
        for (Index move = 0; move < stretch.moves; ++move) {
            if (step(*tracker, focus, random))
                stretch.visited.push_back(candidate_at(*tracker, problem_.options.budget));
        }
    }

    /// Chooses in proportion to visits * coverage * probability. Each factor costs more than the one before, and is
    /// worked out for a sample drawn by those. True if the step reaches a counterfactual.
    bool step(Tracker& tracker, std::span<const Node> focus, Random& random) const {
        constexpr Index classified = 8;
        const std::vector<Move> all = problem_.allowed_moves(tracker.graph(), random);
        std::vector<double> weights = balanced_by_kind(all);
        if (options_.reinforcement) reinforce(tracker.graph(), all, weights);
        Draws priced = draw_stratified(weights, tracker.affordable_moves(), random);
        const std::vector<Move> moves = moves_at(all, priced.positions);
        if (options_.importance) weigh_by_coverage(tracker, focus, moves, priced.counts);

        const Draws tried = draw_stratified(priced.counts, options_.importance ? classified : 1, random);
        Outcomes outcomes = problem_.try_moves(tracker.graph(), moves, tried.positions);
        weights.clear();
        for (std::size_t k = 0; k < outcomes.moves.size(); ++k) {
            const Index draw = std::ranges::find(tried.positions, outcomes.moves[k]) - tried.positions.begin();
            weights.push_back(tried.counts[draw] * (outcomes.probabilities[k] + 1e-100));
        }
        const std::vector<Node> chosen = draw_stratified(weights, 1, random).positions;
        if (chosen.empty()) return false;
        tracker.follow(moves[outcomes.moves[chosen[0]]], std::move(outcomes.graphs[chosen[0]]), focus);
        return accepted(outcomes.probabilities[chosen[0]]);
    }

    void reinforce(const LabelledGraph& graph, std::span<const Move> moves, std::span<double> weights) const {
        const NeighborFingerprints rough(graph);
        for (std::size_t m = 0; m < moves.size(); ++m) {
            if (table_.may_hold(rough(moves[m])))
                weights[m] *= static_cast<double>(1 + table_.visits(moved(graph, moves[m])));
        }
    }

    /// Leaves the weights as they are if no move covers anything.
    void weigh_by_coverage(const Tracker& tracker, std::span<const Node> focus, std::span<const Move> moves,
                           std::vector<double>& weights) const {
        std::vector<Node> within_reach(focus.begin(), focus.end());
        const double reach = near_ + 4.0 / tracker.graph().elements();
        std::erase_if(within_reach, [&](Node slot) { return tracker.distances()[slot] > reach; });
        if (within_reach.empty()) return;
        Matrix<double> distances(within_reach.size(), moves.size());
        tracker.price(moves, within_reach, distances);
        std::vector<double> weighted(moves.size());
        for (Index k = 0; k < distances.rows(); ++k) {
            const double worth = table_.covering()[tracker.inputs()[within_reach[k]]] == 0 ? 1 : options_.alpha;
            for (Index m = 0; m < distances.cols(); ++m)
                weighted[m] += distances(k, m) <= near_ ? worth * weights[m] : 0;
        }
        if (std::ranges::any_of(weighted, [](double weight) { return weight > 0; })) weights = std::move(weighted);
    }

    const Problem& problem_;
    const CounterfactualWalkOptions& options_;
    double near_;
    CandidateTable table_;
    std::vector<std::unique_ptr<Tracker>> starts_;
};

}  // namespace meander::detail
