/// Recommending items to users. Similar users, similar items and the spectral filters of GF-CF (Shen et al., CIKM 2021)
/// propose and describe candidates, and a small network that was trained on hidden interactions orders them. Every
/// edge is one interaction, whatever its weight.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <meander/graph/transform.hpp>
#include <meander/io/display_names.hpp>
#include <meander/link/detail/shortlist.hpp>
#include <meander/similarity/detail/best_pairs.hpp>

namespace meander {

struct RecommenderOptions {
    /// Of the items' vectors. Unless given, 256; but at most an eighth of the users or of the items, and fewer beyond a
    /// million items.
    std::optional<Index> dimensions{};
    /// Train the network. Unless given, from 200 interactions. Without it, a three-step walk orders the candidates.
    std::optional<bool> rerank{};
    std::uint64_t seed = 0;
    int threads = 0;
    ProgressCallback progress{};

    static void each_choice(auto& self, const auto& visit) {
        visit("dimensions", self.dimensions);
        visit("rerank", self.rerank);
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
    /// For each user. There are fewer only if the user has nearly every item.
    Index top = 10;
    /// By default, all.
    std::vector<Node> users{};
    int threads = 0;
    ProgressCallback progress{};
};

[[nodiscard]] inline bool is_user(const NodeNames& names, Node node) {
    return names.side(node) == detail::user_side(names);
}

namespace detail {

inline Index users_per_piece(const Graph& graph) { return std::max<Index>(96, graph.size() / 256); }

template <std::same_as<Graph> G>
Classifier<float> train_item_ranker(const G& graph, Index dimensions, const RecommenderOptions& options) {
    struct Visible {
        Ratings ratings;
        Graph similar{};
        ItemVectors spectrum{};
        std::vector<History> histories{};
    };
    const auto play = [&](const Graph& visible, const std::vector<Node>& sources, Random& random) {
        Workspace workspace(options.threads);
        const auto known = std::make_shared<Visible>(Visible{Ratings(visible)});
        known->similar = similar_items(known->ratings, workspace);
        known->spectrum = item_vectors(known->ratings, dimensions, random.bits(), workspace);
        for (const Node u : sources) {
            if (!known->ratings.is_item(u) && !visible.neighbors(u).empty())
                known->histories.push_back({u, visible.neighbors(u)});
        }
        known->histories = by_likeness(known->histories, known->ratings);
        const Index users = std::ssize(known->histories);
        const Index grain = users_per_piece(visible);
        const auto describe = [=](Index piece, Workspace& local, DescribedPairs::Visit visit) {
            Shortlists(known->ratings, known->similar, known->spectrum)
                .describe(std::span(known->histories).subspan(piece * grain, std::min(grain, users - piece * grain)), 1,
                          local, visit);
        };
        return Round{{Shortlists::width, 160 * users, ceil_div(users, grain), describe}};
    };
    return learn_from_hidden_edges(
        graph, play,
        run_as<RerankerOptions>(options, {.edges_wanted = 150'000, .network = {.units = 64, .learning_rate = 0.005}}));
}

}  // namespace detail

/// The graph has two sides. The users are the first, unless only the second is named like people.
template <std::same_as<Graph> G>
[[nodiscard]] RecommenderTraining train_recommender(const G& ratings, const RecommenderOptions& options = {}) {
    RecommenderTraining result{.choices = detail::kept(options)};
    RecommenderModel& model = result.model;
    model.ratings = without_directions(ratings.weighted() ? ratings.reweighted([](double) { return 1.0; }) : ratings,
                                       options.threads);
    const detail::Ratings known(model.ratings);
    require(model.ratings.edge_count() > 0, "there are no interactions");
    const Index fewer = std::min(std::ssize(known.users()), std::ssize(known.items()));
    // The eigensolver needs several times the memory of the vectors.
    const Index most = std::clamp<Index>((Index{1} << 24) / std::ssize(known.items()), 2, 16) * 16;
    const Index dimensions = detail::settle(result.choices.dimensions, std::clamp<Index>(fewer / 8, 1, most));
    require(dimensions >= 1 && dimensions <= fewer, "`dimensions` must be from 1 to ", fewer, ", not ", dimensions);
    const Index edges = model.ratings.edge_count();
    detail::require_memory(
        150 * static_cast<double>(edges) + 16 * static_cast<double>(dimensions * std::ssize(known.items())),
        "training a recommender", "leave out the users and items with few interactions");
    if (detail::settle(result.choices.rerank, edges >= 200))
        model.network = detail::train_item_ranker(model.ratings, dimensions, options);
    report(options.progress, "factorizing", 0);
    Workspace workspace(options.threads);
    model.similar = detail::similar_items(known, workspace);
    model.spectrum = detail::item_vectors(known, dimensions, options.seed, workspace);
    model.choices = choices_of(result.choices);
    return result;
}

/// A model that is ready to be asked. Its nodes are those of the ratings that it was trained on. A score is the
/// probability that the pair is a missing interaction, when a tenth are missing. A user without items gets the most
/// popular ones, each scored by the share of users who have it. Immutable; copies share their storage.
class Recommender {
public:
    explicit Recommender(RecommenderModel model) {
        require(model.ratings.size() > 0, "the model is not trained");
        detail::Ratings ratings(model.ratings);
        shared_ = std::make_shared<const Shared>(Shared{std::move(model), std::move(ratings)});
    }

    [[nodiscard]] const RecommenderModel& model() const { return shared_->model; }
    [[nodiscard]] const NodeNames& names() const { return model().ratings.names(); }

    /// The node of this id. An unknown one is an error.
    template <NodeId Id>
    [[nodiscard]] Node user(const Id& id) const {
        return find(names(), concat(id), true);
    }
    template <NodeId Id>
    [[nodiscard]] Node item(const Id& id) const {
        return find(names(), concat(id), false);
    }

    /// Each user's best items, user by user.
    [[nodiscard]] std::vector<ScoredPair> top(const RecommendOptions& options = {}) const {
        return top(model().ratings, options);
    }

    /// The same from newer ratings, as with_ratings gives them. Their new items are neither used nor recommended.
    [[nodiscard]] std::vector<ScoredPair> top(const Graph& ratings, const RecommendOptions& options) const {
        const Index known = names().size();
        require(ratings.size() >= known && std::equal(names().begin(), names().end(), ratings.names().begin()),
                "the ratings must begin with the model's nodes; see with_ratings");
        detail::require_nodes(options.users, ratings.size());
        const int side = detail::user_side(ratings.names());
        std::vector<Node> users = options.users;
        for (Node u = 0; options.users.empty() && u < ratings.size(); ++u) {
            if (ratings.names().side(u) == side) users.push_back(u);
        }
        std::vector<detail::History> histories;
        for (const Node u : users) {
            require(ratings.names().side(u) == side, "'", ratings.names()[u], "' is an item, not a user");
            const std::span<const Node> items = ratings.neighbors(u);
            histories.push_back({u, {items.begin(), std::ranges::lower_bound(items, known)}});
        }
        return rank(histories, options);
    }

    /// The model's ratings and some more, whose new users and items come last.
    [[nodiscard]] Graph with_ratings(const Graph& more, int threads = 0) const {
        require(more.names().two_sided(), "the ratings must have users and items as two sides");
        const bool swapped = detail::user_side(more.names()) != detail::user_side(names());
        Sides sides{.names = names().sides().names, .of_node = more.names().sides().of_node};
        for (std::uint8_t& side : sides.of_node) side ^= swapped ? 1 : 0;
        const NodeNames own({more.names().begin(), more.names().end()}, std::move(sides));
        const NodeNames all = appended_names(names(), own);
        std::vector<Node> position;
        for (Node u = 0; u < own.size(); ++u) position.push_back(*all.match(own, u));
        EdgeList edges{.pairs = model().ratings.edges().pairs};
        for (const auto [u, v] : more.edges().pairs) edges.pairs.push_back({position[u], position[v]});
        return {all, edges, Direction::undirected, threads};
    }

    /// For a new user who has these items. The pairs' source is -1.
    [[nodiscard]] std::vector<ScoredPair> for_items(std::vector<Node> items, Index top = 10) const {
        for (const Node each : items) require_item(each);
        std::ranges::sort(items);
        items.erase(std::unique(items.begin(), items.end()), items.end());
        return rank(std::array{detail::History{.items = items}}, {.top = top, .threads = 1});
    }

    /// The items that share most users with this one, by their cosine: at most 50.
    [[nodiscard]] std::vector<ScoredPair> similar_to(Node item, Index top = 10) const {
        require_item(item);
        require(top >= 1, "top must be at least 1, not ", top);
        const Graph& similar = model().similar;
        detail::BestPairs best(top);
        for (std::size_t k = 0; k < similar.neighbors(item).size(); ++k)
            best.offer({item, similar.neighbors(item)[k], static_cast<float>(similar.weights(item)[k])});
        return std::move(best).sorted();
    }

    /// The user or the item of this name among `names`, or else of this display name.
    [[nodiscard]] static Node find(const NodeNames& names, std::string_view name, bool user,
                                   std::span<const std::string> shown = {}) {
        const std::optional<Node> found = names.find(name, detail::user_side(names) ^ (user ? 0 : 1));
        if (found) return *found;
        const bool titled = std::ranges::find(shown, name) != shown.end();
        const Node node = titled ? find_node(name, names, shown) : -1;
        require(titled && is_user(names, node) == user, "there is no ", user ? "user" : "item", " named '", name, "'");
        return node;
    }

private:
    struct Shared {
        RecommenderModel model;
        detail::Ratings ratings;
    };

    void require_item(Node node) const {
        detail::require_nodes(std::array{node}, names().size());
        require(shared_->ratings.is_item(node), "'", names()[node], "' is a user, not an item");
    }

    [[nodiscard]] std::vector<ScoredPair> most_popular(Node user, Index top) const {
        const detail::Ratings& ratings = shared_->ratings;
        std::vector<ScoredPair> list;
        for (const Node each : ratings.items().first(std::min(top, std::ssize(ratings.items()))))
            list.push_back(
                {user, each, static_cast<float>(ratings.degree(each)) / static_cast<float>(ratings.users().size())});
        return list;
    }

    [[nodiscard]] std::vector<ScoredPair> best_of(std::span<const NodePair> pairs, View<const float> rows, Index top,
                                                  Workspace& workspace) const {
        const detail::Scratch<float> scores(workspace, rows.rows(), 1);
        const bool reranks = model().network.hidden.inputs() > 0;
        if (reranks) model().network.predict(rows, scores, workspace);
        detail::BestPairs best(top);
        for (Index i = 0; i < rows.rows(); ++i)
            best.offer({pairs[i].source, pairs[i].target,
                        reranks ? scores(i, 0) : std::exp(rows(i, detail::Shortlists::walk_column))});
        return std::move(best).sorted();
    }

    [[nodiscard]] std::vector<ScoredPair> rank(std::span<const detail::History> given,
                                               const RecommendOptions& options) const {
        require(options.top >= 1, "top must be at least 1, not ", options.top);
        const Index top = std::min(options.top, std::ssize(shared_->ratings.items()));
        detail::require_memory(sizeof(ScoredPair) * static_cast<double>(top * std::ssize(given)), "the lists",
                               "ask for fewer items");
        const Index grain = detail::users_per_piece(model().ratings);
        const std::vector<detail::History> histories = detail::by_likeness(given, shared_->ratings);
        std::vector<ScoredPair> lists(top * histories.size(), {.target = -1});
        Workspace workspace(options.threads);
        const auto rank_piece = [&](Index piece, Workspace& local) {
            const auto own =
                std::span(histories).subspan(piece * grain, std::min(grain, std::ssize(histories) - piece * grain));
            auto history = own.begin();
            detail::Shortlists(shared_->ratings, model().similar, model().spectrum)
                .describe(own, top, local, [&](std::span<const NodePair> pairs, View<const float> rows) {
                    std::ranges::copy(
                        history->items.empty() ? most_popular(history->user, top) : best_of(pairs, rows, top, local),
                        lists.begin() + history->place * top);
                    ++history;
                });
        };
        detail::for_each_with_progress(detail::ceil_div(std::ssize(histories), grain), workspace, options.progress,
                                       "recommending", rank_piece);
        std::erase_if(lists, [](const ScoredPair& pair) { return pair.target < 0; });
        return lists;
    }

    std::shared_ptr<const Shared> shared_;
};

}  // namespace meander
