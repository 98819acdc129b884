#pragma once

#include <array>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/similarity/ranking.hpp>

namespace meander {
namespace detail {

/// Up to this many nodes, steps whose time is quadratic are taken unless the options say otherwise.
inline constexpr Index most_nodes_for_all_pairs = 50'000;

/// What each way of predicting links provides.
class LinkScorer {
public:
    LinkScorer() = default;
    LinkScorer(const LinkScorer&) = delete;
    LinkScorer& operator=(const LinkScorer&) = delete;
    virtual ~LinkScorer() = default;

    [[nodiscard]] virtual const Graph& graph() const = 0;
    [[nodiscard]] virtual std::vector<ScoredPair> top(const RankOptions& options) const = 0;
    [[nodiscard]] virtual std::vector<float> score(std::span<const NodePair> pairs, int threads) const = 0;
    [[nodiscard]] virtual AnySimilarity scores() const = 0;
};

template <Similarity S>
class SimilarityScorer final : public LinkScorer {
public:
    SimilarityScorer(S similarity, Graph graph) : similarity_(std::move(similarity)), graph_(std::move(graph)) {}

    [[nodiscard]] const Graph& graph() const override { return graph_; }
    [[nodiscard]] std::vector<ScoredPair> top(const RankOptions& options) const override {
        return top_links(similarity_, graph_, options);
    }
    [[nodiscard]] std::vector<float> score(std::span<const NodePair> pairs, int threads) const override {
        return pair_scores<float>(similarity_, {pairs.begin(), pairs.end()}, threads);
    }
    [[nodiscard]] AnySimilarity scores() const override { return similarity_; }

private:
    S similarity_;
    Graph graph_;
};

}  // namespace detail

/// A link prediction method, made for one graph and ready to be asked. Immutable; copies share their storage.
class LinkPredictor {
public:
    /// Nothing can be asked of this one.
    LinkPredictor() = default;
    explicit LinkPredictor(std::shared_ptr<const detail::LinkScorer> scorer) : scorer_(std::move(scorer)) {}

    [[nodiscard]] const Graph& graph() const { return scorer().graph(); }

    /// The best pairs that are not edges yet.
    [[nodiscard]] std::vector<ScoredPair> top(const RankOptions& options = {}) const;

    /// The scores of any pairs, in their order, on the scale of top(). Asking for many at once is much faster.
    [[nodiscard]] std::vector<ScoredPair> score(std::span<const NodePair> pairs, int threads = 0) const;

    [[nodiscard]] float score(Node source, Node target) const {
        return score(std::array{NodePair{source, target}}, 1)[0].score;
    }

    /// An order of all pairs, for evaluate_links. A learned method scores only its candidates there.
    [[nodiscard]] AnySimilarity scores() const { return scorer().scores(); }

private:
    [[nodiscard]] const detail::LinkScorer& scorer() const;

    std::shared_ptr<const detail::LinkScorer> scorer_;
};

template <Similarity S>
[[nodiscard]] LinkPredictor predictor_from(const S& similarity, const Graph& graph) {
    return LinkPredictor(std::make_shared<const detail::SimilarityScorer<S>>(similarity, graph));
}

namespace detail {

/// Whether held-out edges can say anything: there must be 200 edges, and some pairs that are not edges.
[[nodiscard]] bool enough_edges_to_learn(const Graph& graph);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/link/detail/predictor.ipp>
#endif
