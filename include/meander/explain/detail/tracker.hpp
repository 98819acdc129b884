/// The distances from a graph that is being edited to some of the inputs.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <meander/explain/concepts.hpp>
#include <meander/explain/moves.hpp>
#include <meander/linalg/view.hpp>

namespace meander::detail {

inline constexpr double unknown_distance = 1e100;

/// A slot is a position among the inputs that are followed. Moves are priced and followed for the slots in focus; the
/// other distances are stale until the next survey.
class Tracker {
public:
    Tracker(LabelledGraph graph, std::vector<Node> inputs)
        : graph_(std::move(graph)), inputs_(std::move(inputs)), distances_(inputs_.size(), unknown_distance) {}
    Tracker(const Tracker&) = default;
    Tracker& operator=(const Tracker&) = delete;
    virtual ~Tracker() = default;

    [[nodiscard]] const LabelledGraph& graph() const { return graph_; }
    [[nodiscard]] const std::vector<Node>& inputs() const { return inputs_; }
    [[nodiscard]] const std::vector<double>& distances() const { return distances_; }

    [[nodiscard]] virtual std::unique_ptr<Tracker> clone() const = 0;
    /// How many moves are worth pricing in a step.
    [[nodiscard]] virtual Index affordable_moves() const = 0;
    /// Brings all distances up to date, but may skip a slot whose distance is surely above its ceiling. `effort` is
    /// the least number of rounds for an alignment. If `hasty`, it may also skip those that are unlikely to be covered.
    virtual void survey(FunctionRef<double(Node slot)> ceiling, int effort, std::uint64_t seed, bool hasty) = 0;
    /// Adds moves that lead towards a slot's input, if this kind knows any. One may remove an edge that is on no cycle.
    virtual void suggest(Node /*slot*/, std::vector<Move>& /*moves*/) const {}
    /// Entry (k, m) becomes the distance to focus[k] after move m.
    virtual void price(std::span<const Move> moves, std::span<const Node> focus, View<double> distances) const = 0;
    virtual void follow(const Move& move, LabelledGraph after, std::span<const Node> focus) = 0;
    /// Looks briefly for shorter distances that the last moves have opened.
    virtual void repair(std::span<const Node> /*slots*/, std::uint64_t /*seed*/) {}
    /// The mapping of the input's nodes that proves a distance, if this kind has one.
    [[nodiscard]] virtual std::optional<std::vector<Node>> proof(Node /*slot*/) const { return std::nullopt; }

protected:
    LabelledGraph graph_;
    std::vector<Node> inputs_;
    std::vector<double> distances_;
};

using MakeTracker = std::function<std::unique_ptr<Tracker>(LabelledGraph graph, std::vector<Node> inputs)>;

/// For any distance: each graph is measured anew.
class MeasuringTracker final : public Tracker {
public:
    /// Borrows `measure`.
    MeasuringTracker(LabelledGraph graph, std::vector<Node> inputs, const Measure& measure)
        : Tracker(std::move(graph), std::move(inputs)), measure_(&measure) {}

    [[nodiscard]] std::unique_ptr<Tracker> clone() const override { return std::make_unique<MeasuringTracker>(*this); }
    [[nodiscard]] Index affordable_moves() const override { return 6; }

    void survey(FunctionRef<double(Node)> /*ceiling*/, int /*effort*/, std::uint64_t /*seed*/,
                bool /*hasty*/) override {
        if (std::exchange(stale_, false)) (*measure_)(graph_, inputs_, distances_);
    }

    void price(std::span<const Move> moves, std::span<const Node> focus, View<double> distances) const override {
        for (Index m = 0; m < std::ssize(moves); ++m) {
            const std::vector<double> column = measured(moved(graph_, moves[m]), focus);
            for (Index k = 0; k < std::ssize(focus); ++k) distances(k, m) = column[k];
        }
    }

    void follow(const Move& /*move*/, LabelledGraph after, std::span<const Node> focus) override {
        graph_ = std::move(after);
        stale_ = true;
        const std::vector<double> column = measured(graph_, focus);
        for (std::size_t k = 0; k < focus.size(); ++k) distances_[focus[k]] = column[k];
    }

private:
    [[nodiscard]] std::vector<double> measured(const LabelledGraph& graph, std::span<const Node> focus) const {
        std::vector<Node> chosen(focus.size());
        std::transform(focus.begin(), focus.end(), chosen.begin(), [&](Node slot) { return inputs_[slot]; });
        std::vector<double> distances(focus.size());
        (*measure_)(graph, chosen, distances);
        return distances;
    }

    const Measure* measure_;
    bool stale_ = true;
};

}  // namespace meander::detail
