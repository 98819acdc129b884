/// Recommending items to users. Similar users, similar items and the spectral filters of GF-CF (Shen et al., CIKM 2021)
/// propose and describe candidates, and a small network that was trained on hidden interactions orders them. Every
/// edge is one interaction, whatever its weight.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/options.hpp>
#include <meander/graph/graph.hpp>
#include <meander/graph/selection.hpp>
#include <meander/learn/detail/classifier.hpp>
#include <meander/link/detail/item_vectors.hpp>

namespace meander {
namespace detail {

class Ratings;

struct History;

}  // namespace detail

struct RecommenderOptions {
    std::optional<Index> dimensions{};
    std::optional<bool> rerank{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    [[nodiscard]] OptionFields declared() const {
        return {
            {dimensions,
             {.name = "dimensions",
              .help = "Of the items' vectors: 256, but at most an eighth of the users or items, and fewer beyond a "
                      "million items",
              .range = {1},
              .chosen = true}},
            {rerank,
             {.name = "rerank",
              .help =
                  "Train the network, as from 200 interactions on. Without it, a three-step walk orders the candidates",
              .chosen = true}}};
    }
};

struct RecommenderModel {
    /// What it was trained on, without weights.
    Graph ratings{};
    /// From each item to its most similar ones.
    Graph similar{};
    detail::ItemVectors spectrum{};
    detail::Classifier<float> network{};
    Choices choices{};
};

struct RecommenderTraining {
    RecommenderModel model{};
    RecommenderOptions choices{};
};

struct RecommendOptions {
    Index top = 10;
    NodeSelection users = NodeSelection::all();
    int threads = 0;
    ProgressCallback progress{};

    [[nodiscard]] OptionFields declared() const {
        return {{top,
                 {.name = "top",
                  .help = "Items for each user; there are fewer only if the user has nearly all",
                  .range = {1}}}};
    }
};

[[nodiscard]] bool is_user(const NodeNames& names, Node node);

/// The graph has two sides. The users are the first, unless only the second is named like people.
[[nodiscard]] RecommenderTraining train_recommender(const Graph& ratings, const RecommenderOptions& options = {});

/// From a matrix of users by items, which are both named from 0.
template <EigenSparse Ratings>
[[nodiscard]] RecommenderTraining train_recommender(const Ratings& ratings, const RecommenderOptions& options = {}) {
    return train_recommender(bipartite_graph(ratings, options.threads), options);
}

/// A model that is ready to be asked. Its nodes are those of the ratings that it was trained on. A score is the
/// probability that the pair is a missing interaction, when a tenth are missing. A user without items gets the most
/// popular ones, each scored by the share of users who have it. Immutable; copies share their storage.
class Recommender {
public:
    /// Throws InvalidInput if the model's parts do not fit together.
    explicit Recommender(RecommenderModel model);

    [[nodiscard]] const RecommenderModel& model() const { return *model_; }
    [[nodiscard]] const NodeNames& names() const { return model().ratings.names(); }

    /// The node of this id. An unknown one is an error.
    template <NodeId Id>
    [[nodiscard]] Node user(const Id& id) const {
        return find(names(), detail::concat(id), true);
    }
    template <NodeId Id>
    [[nodiscard]] Node item(const Id& id) const {
        return find(names(), detail::concat(id), false);
    }

    /// Each user's best items, user by user.
    [[nodiscard]] std::vector<ScoredPair> top(const RecommendOptions& options = {}) const {
        return top(model().ratings, options);
    }

    /// The same from newer ratings, as with_ratings gives them. Their new items are neither used nor recommended.
    [[nodiscard]] std::vector<ScoredPair> top(const Graph& ratings, const RecommendOptions& options) const;

    /// The model's ratings and some more, whose new users and items come last.
    [[nodiscard]] Graph with_ratings(const Graph& more, int threads = 0) const;

    /// For a new user who has these items. The pairs' source is -1.
    [[nodiscard]] std::vector<ScoredPair> for_items(std::vector<Node> items, Index top = 10) const;

    /// The items that share most users with this one, by their cosine: at most 50.
    [[nodiscard]] std::vector<ScoredPair> similar_to(Node item, Index top = 10) const;

    /// The user or the item of this name among `names`, or else of this display name.
    [[nodiscard]] static Node find(const NodeNames& names, std::string_view name, bool user,
                                   std::span<const std::string> shown = {});

private:
    void require_item(Node node) const;

    [[nodiscard]] std::vector<ScoredPair> most_popular(Node user, Index top) const;

    [[nodiscard]] std::vector<ScoredPair> best_of(std::span<const NodePair> pairs, View<const float> rows, Index top,
                                                  Workspace& workspace) const;

    [[nodiscard]] std::vector<ScoredPair> rank(std::span<const detail::History> given,
                                               const RecommendOptions& options) const;

    std::shared_ptr<const RecommenderModel> model_;
    std::shared_ptr<const detail::Ratings> ratings_;
};

namespace detail {

void require_valid(const RecommenderModel& model);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/link/detail/recommend.ipp>
#endif
