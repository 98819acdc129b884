#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <meander/eval/links.hpp>
#include <meander/link/detail/walk_loss.hpp>
#include <meander/link/gelato.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/walk/standard.hpp>

namespace meander::detail {

/// What a model is fitted and judged on.
struct TrainingData {
    Graph train;
    /// Already scaled.
    Features features;
    std::vector<NodePair> valid;
};

inline constexpr Index batches_per_epoch = 10;

inline LinkMetrics validate(const TrainingData& data, const AugmentedEdges& edges, const GelatoSettings& settings,
                            std::span<const double> logits, int threads) {
    const Graph weighted = edges.weighted_graph(data.train.names(), settings, logits, threads);
    return evaluate_links(autocovariance(standard_walk(weighted)), data.train, data.valid,
                          {.most_sources = data.train.size() > 25'000 ? 4096 : data.train.size(), .threads = threads});
}

/// One network in training, on one augmented graph, both of which it borrows.
template <Real Scalar>
class GelatoTrainer {
public:
    GelatoTrainer(const TrainingData& data, const AugmentedEdges& edges, Workspace& workspace)
        : data_(data),
          edges_(edges),
          workspace_(workspace),
          input_(data.features, edges.pairs(), true, workspace),
          loss_(data.train, edges.pairs()) {
        for (Node pair = 0; pair < input_.size(); ++pair) {
            if (edges.is_edge(pair)) positives_.push_back(pair);
        }
    }

    [[nodiscard]] const PairInput<Scalar>& input() const { return input_; }

    /// Deals the edges into the batches of an epoch.
    [[nodiscard]] std::vector<std::vector<Node>> deal(Random& random) const {
        std::vector<std::vector<Node>> batches(batches_per_epoch);
        const std::vector<Node> order = random.permutation(std::ssize(positives_));
        for (std::size_t k = 0; k < order.size(); ++k) batches[k % batches_per_epoch].push_back(positives_[order[k]]);
        return batches;
    }

    /// Adds the gradient for finding the `hidden` edges again, and returns the loss.
    double backpropagate(EdgeNetwork<Scalar>& network, const GelatoSettings& settings, std::span<const Node> hidden,
                         Index rows, std::uint64_t seed) {
        const std::vector<WalkBatch> batches = draw_batches(hidden, rows, seed);
        double positives = 0;
        for (const WalkBatch& batch : batches) positives += static_cast<double>(batch.positives.size());
        if (positives == 0) return 0;
        return detail::backpropagate(
            network, input_, Random(seed, 1).bits(), workspace_, [&](std::vector<double>& logits) {
                const std::vector<double> weights = edges_.weights(settings, logits, hidden);
                std::vector<double> slopes(weights.size());
                double loss = 0;
                for (const WalkBatch& batch : batches) {
                    const double share = static_cast<double>(batch.positives.size()) / positives;
                    std::vector<double> part = weights;
                    loss += share * loss_(part, batch, workspace_);
                    axpy(share, part.data(), slopes.data(), std::ssize(part));
                }
                for (std::size_t e = 0; e < logits.size(); ++e) {
                    const double learned = sigmoid(logits[e]);
                    logits[e] = slopes[e] * (1 - settings.alpha) * settings.beta * learned * (1 - learned);
                    if (std::abs(logits[e]) < 1e-20)
                        logits[e] = 0;  // Subnormal numbers would follow, and they are slow.
                }
                for (const Node pair : hidden) logits[pair] *= edges_.is_similar(pair) ? 1 : 0;
                return loss;
            });
    }

private:
    /// Random rows, a few hundred at a time so that memory does not grow with their number.
    [[nodiscard]] std::vector<WalkBatch> draw_batches(std::span<const Node> hidden, Index rows,
                                                      std::uint64_t seed) const {
        constexpr Index rows_together = 480;
        const Index n = data_.train.size();
        const double all_pairs = static_cast<double>(n) * static_cast<double>(n - 1) / 2;
        Random random(seed);
        const std::vector<Node> place = random.permutation(n);
        rows = std::min(rows, n);
        std::vector<WalkBatch> batches;
        for (Index first = 0; first < rows; first += rows_together) {
            batches.push_back(
                {.sources = std::vector<Node>(std::min(rows_together, rows - first)),
                 .negatives_per_positive = std::max(1.0, all_pairs / static_cast<double>(positives_.size()) - 1),
                 .seed = random.bits()});
        }
        for (Node u = 0; u < n; ++u) {
            if (place[u] < rows) batches[place[u] / rows_together].sources[place[u] % rows_together] = u;
        }
        for (const Node pair : hidden) {
            const auto [u, v] = edges_.pairs()[pair];
            for (const auto& [source, other] : {std::pair{u, v}, {v, u}}) {
                if (place[source] < rows)
                    batches[place[source] / rows_together].positives.push_back(
                        {other, static_cast<Node>(place[source] % rows_together)});
            }
        }
        std::erase_if(batches, [](const WalkBatch& batch) { return batch.positives.empty(); });
        return batches;
    }

    const TrainingData& data_;
    const AugmentedEdges& edges_;
    Workspace& workspace_;
    PairInput<Scalar> input_;
    WalkLoss<Scalar> loss_;
    std::vector<Node> positives_;
};

/// For the ablations: adds the gradient for telling edges from as many random pairs, with no walk.
inline void backpropagate_on_pairs(EdgeNetwork<float>& network, const TrainingData& data, std::vector<NodePair> pairs,
                                   Random& random, Workspace& workspace) {
    const auto n = static_cast<Node>(data.train.size());
    for (std::size_t edges = pairs.size(); pairs.size() < 2 * edges;)
        pairs.push_back({random.below(n), random.below(n)});
    backpropagate(network, PairInput<float>(data.features, pairs, true, workspace), random.bits(), workspace,
                  [&](std::vector<double>& logits) {
                      double loss = 0;
                      for (std::size_t k = 0; k < pairs.size(); ++k) {
                          const double target = data.train.weight(pairs[k].source, pairs[k].target) != 0 ? 1 : 0;
                          loss += (softplus(logits[k]) - target * logits[k]) / static_cast<double>(pairs.size());
                          logits[k] = (sigmoid(logits[k]) - target) / static_cast<double>(pairs.size());
                      }
                      return loss;
                  });
}

}  // namespace meander::detail
