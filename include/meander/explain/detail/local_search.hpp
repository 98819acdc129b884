/// Improves a summary by editing each of its graphs for the inputs that the others leave, by simulated annealing.
/// The search may cross graphs that the classifier rejects, at a price that rises for as long as it stays there.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <tuple>
#include <vector>

#include <meander/core/distinct.hpp>
#include <meander/explain/detail/problem.hpp>
#include <meander/explain/detail/selection.hpp>

namespace meander::detail {

/// The search's settings, which were chosen on NCI1 and AIDS.
struct AnnealingSettings {
    static constexpr int most_steps = 200;
    /// Steps without a better counterfactual.
    static constexpr int patience = 40;
    /// Both as shares of the start's value. The penalty is for each unit of log odds below acceptance.
    static constexpr double temperature = 0.01;
    static constexpr double first_penalty = 0.01;
    /// What a step multiplies the penalty by.
    static constexpr double relief = 0.85;
    static constexpr double pressure = 1.25;
    static constexpr int suggesting_inputs = 4;
    /// Random moves drawn in a step. The few that win the classifier back are harder to find.
    static constexpr Index moves_while_accepted = 12;
    static constexpr Index moves_while_rejected = 128;
    static constexpr std::size_t most_classified = 128;
    /// The share of the alignments in focus that each step tries to shorten.
    static constexpr double repaired_share = 0.05;
};

/// One graph's turn.
class Annealing : AnnealingSettings {
public:
    /// `others` is each input's worth without this graph.
    Annealing(const Problem& problem, std::unique_ptr<Tracker> start, std::vector<double> others, Worth worth,
              std::uint64_t seed)
        : problem_(problem), current_(std::move(start)), others_(std::move(others)), worth_(worth), random_(seed) {}

    struct Result {
        /// The best counterfactual on the way, or null.
        std::shared_ptr<Tracker> best{};
        /// Its worth over that of the start, which has none if it is rejected.
        double growth = 0;
    };

    /// Gives up once it has no prospect of being worth `needed`.
    [[nodiscard]] Result run(double needed, bool surveyed) {
        if (!surveyed) survey(*current_);
        choose_focus();
        probability_ = problem_.allows(current_->graph()) ? problem_.classify({&current_->graph(), 1})[0] : 0;
        const double scale = 2 + value();
        penalty_ = first_penalty * scale;
        keep_if_best();
        const double start = std::max(best_value_, 0.0);
        for (int step = 0, idle = 0; step < most_steps && idle < patience; ++step) {
            take_step(temperature * scale);
            penalty_ *= accepted(probability_) ? relief : pressure;
            idle = keep_if_best() ? 0 : idle + 1;
            const double hope = 1 + 2 * std::exp(-step / 15.0);
            if (hope * std::max(value(), best_value_) < 0.8 * needed) return {};
        }
        if (best_ && best_value_ > start) survey(*best_);
        return {.best = std::move(best_), .growth = (best_value_ + 1e-3) / (start + 1e-3)};
    }

private:
    void survey(Tracker& tracker) {
        const double budget = worth_.budget;
        tracker.survey([&](Node input) { return (others_[input] < 1 ? 1.2 : 0.8) * budget; }, 2, random_.bits(), true);
    }

    /// The nearest inputs that are still to be won.
    void choose_focus() {
        const std::vector<double>& distances = current_->distances();
        for (Node input = 0; input < std::ssize(others_); ++input) {
            if (others_[input] < 1 && distances[input] < 3 * worth_.budget) focus_.push_back(input);
        }
        std::ranges::sort(focus_, {}, [&](Node input) { return std::pair(distances[input], input); });
        const auto covered =
            std::ranges::count_if(focus_, [&](Node input) { return distances[input] <= worth_.budget; });
        focus_.resize(std::min<Index>(std::ssize(focus_), 3 * covered + 64));
    }

    [[nodiscard]] double value() const {
        double total = 0;
        for (const Node input : focus_) total += std::max(0.0, worth_(current_->distances()[input]) - others_[input]);
        return total;
    }

    bool keep_if_best() {
        if (!accepted(probability_) || value() <= best_value_) return false;
        best_value_ = value();
        best_ = current_->clone();
        return true;
    }

    /// How far the log odds fall short of acceptance.
    static double shortfall(double probability) {
        return accepted(probability) ? 0 : 0.2 + std::log((1 - probability) / std::max(probability, 1e-12));
    }

    /// The largest of several values with this added is a draw from their Boltzmann distribution.
    double gumbel(double heat) { return -heat * std::log(1e-300 - std::log(1 - random_.uniform())); }

    [[nodiscard]] std::vector<double> values_after(std::span<const Move> moves) {
        prices_.resize(std::ssize(focus_), std::ssize(moves));
        current_->price(moves, focus_, prices_);
        std::vector<double> values(moves.size());
        for (Index k = 0; k < prices_.rows(); ++k) {
            const Worth worth = worth_;
            const double already = others_[focus_[k]];
            const double* const distances = view(prices_).row(k);
            for (std::size_t m = 0; m < moves.size(); ++m) values[m] += std::max(0.0, worth(distances[m]) - already);
        }
        return values;
    }

    /// Those that the inputs in focus suggest most often, and random ones.
    [[nodiscard]] std::vector<Move> proposals() {
        const LabelledGraph& graph = current_->graph();
        const std::vector<NodePair> on_cycles = cycle_edges(graph);
        std::vector<Move> moves;
        for (int draw = 0; draw < suggesting_inputs && !focus_.empty(); ++draw)
            current_->suggest(focus_[random_.below(focus_.size())], moves);
        std::erase_if(moves, [&](const Move& move) {
            if (move.kind == Move::Kind::remove_edge)
                return std::ranges::count(on_cycles, NodePair{move.node, move.other}) == 0;
            const bool labels_node = move.kind == Move::Kind::relabel || move.kind == Move::Kind::add_leaf;
            const bool labels_edge = move.kind != Move::Kind::relabel && move.kind != Move::Kind::remove_leaf;
            return (labels_node && !std::ranges::binary_search(problem_.labels, move.label)) ||
                   (labels_edge && !std::ranges::binary_search(problem_.edge_labels, move.edge_label));
        });
        add_random_moves(graph, problem_.likely_labels, problem_.likely_edge_labels, on_cycles,
                         accepted(probability_) ? moves_while_accepted : moves_while_rejected, random_, moves);
        moves = problem_.allowed(graph, distinct(std::move(moves)));
        if (std::ssize(moves) <= current_->affordable_moves()) return moves;
        random_.shuffle(moves);
        moves.resize(current_->affordable_moves());
        return moves;
    }

    void take_step(double heat) {
        const std::vector<Move> moves = proposals();
        std::vector<double> scores = values_after(moves);
        for (double& score : scores) score += gumbel(heat);
        double to_beat = value() + gumbel(heat) - penalty_ * shortfall(probability_);

        // A penalty only lowers a score, so the classifier sees no move that would lose without it.
        std::vector<Node> contenders = all_nodes(std::ssize(moves));
        std::erase_if(contenders, [&](Node m) { return scores[m] <= to_beat; });
        std::ranges::sort(contenders, {}, [&](Node m) { return std::pair(-scores[m], m); });
        contenders.resize(std::min(contenders.size(), most_classified));
        Outcomes outcomes = problem_.try_moves(current_->graph(), moves, contenders);
        Index winner = -1;
        for (Index k = 0; k < std::ssize(outcomes.moves); ++k) {
            const double score = scores[outcomes.moves[k]] - penalty_ * shortfall(outcomes.probabilities[k]);
            if (score > to_beat) std::tie(to_beat, winner) = std::pair(score, k);
        }
        if (winner >= 0) {
            probability_ = outcomes.probabilities[winner];
            current_->follow(moves[outcomes.moves[winner]], std::move(outcomes.graphs[winner]), focus_);
        }
        std::vector<Node> repaired;
        for (const Node input : focus_) {
            if (random_.uniform() < repaired_share) repaired.push_back(input);
        }
        current_->repair(repaired, random_.bits());
    }

    const Problem& problem_;
    std::unique_ptr<Tracker> current_;
    std::vector<double> others_;
    Worth worth_;
    Random random_;
    std::vector<Node> focus_;
    Matrix<double> prices_;
    double probability_ = 0;
    double penalty_ = 0;
    std::unique_ptr<Tracker> best_;
    double best_value_ = -1;
};

/// Of a few random ones, the uncovered input around which the others are densest.
inline Node crowded_input(const Problem& problem, std::span<const Node> uncovered, Random& random) {
    std::pair<double, Node> best{unknown_distance, 0};
    for (int draw = 0; draw < 6; ++draw) {
        const Node input = uncovered[random.below(uncovered.size())];
        const Index neighbors = 2 + std::ssize(problem.inputs) / (5 * problem.options.size);
        const int radius = most_similar(problem.sketches[input], problem.sketches, uncovered, neighbors).back().first;
        best = std::min(best, {normalized(radius, problem.inputs[input].elements()), input});
    }
    return best.second;
}

struct Turn {
    std::shared_ptr<Tracker> start;
    /// The graph of the summary whose inputs it may take over, if any.
    std::shared_ptr<Tracker> rival{};
    bool surveyed = false;
};

/// Annealing ends in a graph close to its start, so most is gained by many starts: the best that is left in `reserve`,
/// an input that is not covered, or one that is, to find a better centre for the same inputs.
inline Turn challenger(const Problem& problem, const Trackers& summary, Trackers& reserve, const Worth& worth,
                       Random& random) {
    const Index inputs = std::ssize(problem.inputs);
    const std::vector<double> by_all = served(summary, worth, inputs);
    std::vector<Node> choices = all_nodes(inputs);
    constexpr double from_reserve = 0.1;
    constexpr double from_covered = 0.55;
    const double draw = random.uniform();
    if (draw < from_reserve && !reserve.empty()) {
        std::ranges::iter_swap(reserve.end() - 1, std::ranges::max_element(reserve, {}, [&](const auto& each) {
                                   return added_worth(*each, by_all, worth);
                               }));
        Turn turn{.start = std::move(reserve.back())};
        reserve.pop_back();
        return turn;
    }
    if (draw > 1 - from_covered && !summary.empty()) {
        const std::shared_ptr<Tracker>& rival = summary[random.below(summary.size())];
        std::erase_if(choices, [&](Node input) { return rival->distances()[input] > 1.1 * worth.budget; });
        if (!choices.empty()) return {problem.track_all(problem.inputs[choices[random.below(choices.size())]]), rival};
        choices = all_nodes(inputs);
    }
    std::erase_if(choices, [&](Node input) { return by_all[input] >= 1; });
    return {problem.track_all(problem.inputs[crowded_input(problem, choices, random)])};
}

/// A graph that gained in its last turn gets another, and so now and then does any in the summary. Challengers get the
/// rest.
inline void improve_summary(const Problem& problem, Trackers& summary, Trackers reserve, int rounds,
                            Workspace& workspace) {
    const ExplainOptions& options = problem.options;
    const Index inputs = std::ssize(problem.inputs);
    Random random(options.seed, -2);
    std::vector<Turn> turns;
    Trackers losers;
    for (int round = 0; round < rounds; ++round) {
        report(options.progress, "improving the summary", static_cast<double>(round) / rounds);
        const double left = 1 - static_cast<double>(round + 1) / rounds;
        const Worth worth{.budget = options.budget, .promise = 0.1 + 0.3 * left, .closeness = 0.02 + 0.06 * left};
        if (std::ranges::min(served(summary, worth, inputs)) >= 1) return;
        for (const auto& member : summary) {
            const bool due = round == 0 || left < 0.05 || random.uniform() < 0.3;
            if (due && std::ranges::count(turns, member, &Turn::start) == 0)
                turns.push_back({member, member, round > 0 && left >= 0.05});
        }
        while (std::ssize(turns) < round_up(options.size + 2, 2))
            turns.push_back(challenger(problem, summary, reserve, worth, random));

        const std::uint64_t seed = random.bits();
        const std::vector<double> missed = losses_without(summary, worth);
        std::vector<Annealing::Result> results(turns.size());
        workspace.for_each(std::ssize(turns), [&](Index t, Workspace&) {
            const Index rival = position_in(summary, turns[t].rival);
            const double needed = std::ssize(summary) < options.size ? 0
                                  : rival >= 0                       ? missed[rival]
                                                                     : std::ranges::min(missed);
            results[t] =
                Annealing(problem, turns[t].start->clone(), served(summary, worth, inputs, rival), worth, seed + t)
                    .run(needed, turns[t].surveyed);
        });
        for (const Annealing::Result& result : results) {
            if (!result.best) continue;
            if (auto loser = offer(summary, result.best, options.size, worth)) losers.push_back(std::move(loser));
        }
        // As the summary changes, a graph that lost before may come to fit.
        if (round % 8 == 7 || round + 1 == rounds) {
            for (auto& loser : losers) loser = offer(summary, loser, options.size, worth);
            losers = take_greedily(losers, 8 * options.size, worth);
        }
        std::vector<Turn> again;
        for (std::size_t t = 0; t < turns.size(); ++t) {
            const auto& [best, growth] = results[t];
            const bool member = position_in(summary, best) >= 0;
            if (best && growth > (member ? 1.03 : 1.15)) again.push_back({best, member ? best : turns[t].rival, true});
        }
        turns = std::move(again);
    }
}

}  // namespace meander::detail
