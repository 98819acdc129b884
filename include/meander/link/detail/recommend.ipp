#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <meander/graph/transform.hpp>
#include <meander/io/display_names.hpp>
#include <meander/linalg/detail/model_checks.hpp>
#include <meander/link/detail/shortlist.hpp>
#include <meander/link/recommend.hpp>  // NOLINT(misc-header-include-cycle)
#include <meander/similarity/detail/best_pairs.hpp>

namespace meander {
namespace detail {

inline Index users_per_piece(const Graph& graph) { return std::max<Index>(96, graph.size() / 256); }

MEANDER_API void require_valid(const RecommenderModel& model) {
    const NodeNames& names = model.ratings.names();
    require(names.size() > 0, "the model is not trained");
    const int users = user_side(names);
    require_model(!model.ratings.directed() && model.similar.directed() && model.similar.names() == names,
                  "its similar items are not those of its ratings");
    for (Node u = 0; u < names.size(); ++u) {
        for (const Node v : model.similar.neighbors(u))
            require_model(names.side(u) != users && names.side(v) != users, "it mixes up users and items");
    }
    const Index dimensions = std::ssize(model.spectrum.values);
    require_shape(model.spectrum.vectors, std::ranges::count(names.sides().of_node, 1 - users), dimensions,
                  "item vectors");
    require_model(dimensions > 0 && std::ranges::all_of(model.spectrum.values,
                                                        [](double value) { return is_finite(value) && value >= 0; }),
                  "its singular values are missing or negative");
    if (model.network.hidden.inputs() > 0) require_valid(model.network, Shortlists::width, 1);
}

inline Classifier<float> train_item_ranker(const Graph& graph, Index dimensions, const RecommenderOptions& options) {
    struct Visible {
        Ratings ratings;
        Graph similar{};
        ItemVectors spectrum{};
        std::vector<History> histories{};
    };
    const auto make_fold = [&](const Graph& visible, const std::vector<Node>& sources, Random& random) {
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
        return Fold{{Shortlists::width, 160 * users, ceil_div(users, grain), describe}};
    };
    return learn_from_hidden_edges(
        graph, make_fold,
        run_as<RerankerOptions>(options, {.edges_wanted = 150'000, .network = {.units = 64, .learning_rate = 0.005}}));
}

}  // namespace detail

MEANDER_API bool is_user(const NodeNames& names, Node node) { return names.side(node) == detail::user_side(names); }

MEANDER_API RecommenderTraining train_recommender(const Graph& ratings, const RecommenderOptions& options) {
    detail::check_options(options);
    const ProgressScope scope(options.progress);
    RecommenderTraining result{.choices = detail::kept(options)};
    RecommenderModel& model = result.model;
    model.ratings = without_directions(ratings.weighted() ? ratings.reweighted([](double) { return 1.0; }) : ratings,
                                       options.threads);
    const detail::Ratings known(model.ratings);
    detail::require(model.ratings.edge_count() > 0, "there are no interactions");
    const Index fewer = std::min(std::ssize(known.users()), std::ssize(known.items()));
    // The eigensolver needs several times the memory of the vectors.
    const Index most = std::clamp<Index>((Index{1} << 24) / std::ssize(known.items()), 2, 16) * 16;
    const Index dimensions = detail::settle(result.choices.dimensions, std::clamp<Index>(fewer / 8, 1, most));
    detail::require(dimensions <= fewer, "`dimensions` must be from 1 to ", fewer, ", not ", dimensions);
    const Index edges = model.ratings.edge_count();
    detail::require_memory(
        150 * static_cast<double>(edges) + 16 * static_cast<double>(dimensions * std::ssize(known.items())),
        "training a recommender", "leave out the users and items with few interactions");
    if (detail::settle(result.choices.rerank, edges >= 200))
        model.network = detail::train_item_ranker(model.ratings, dimensions, options);
    detail::report(options.progress, "factorizing", 0);
    Workspace workspace(options.threads);
    model.similar = detail::similar_items(known, workspace);
    model.spectrum = detail::item_vectors(known, dimensions, options.seed, workspace);
    model.choices = choices_of(result.choices);
    return result;
}

MEANDER_API Recommender::Recommender(RecommenderModel model) {
    detail::require_valid(model);
    ratings_ = std::make_shared<const detail::Ratings>(model.ratings);
    model_ = std::make_shared<const RecommenderModel>(std::move(model));
}

MEANDER_API std::vector<ScoredPair> Recommender::top(const Graph& ratings, const RecommendOptions& options) const {
    const Index known = names().size();
    detail::require(ratings.size() >= known && std::equal(names().begin(), names().end(), ratings.names().begin()),
                    "the ratings must begin with the model's nodes; see with_ratings");
    const int side = detail::user_side(ratings.names());
    std::vector<Node> users = options.users.among(ratings.size());
    if (options.users.is_all()) std::erase_if(users, [&](Node u) { return ratings.names().side(u) != side; });
    std::vector<detail::History> histories;
    for (const Node u : users) {
        detail::require(ratings.names().side(u) == side, "'", ratings.names()[u], "' is an item, not a user");
        const std::span<const Node> items = ratings.neighbors(u);
        histories.push_back({u, {items.begin(), std::ranges::lower_bound(items, known)}});
    }
    return rank(histories, options);
}

MEANDER_API Graph Recommender::with_ratings(const Graph& more, int threads) const {
    detail::require(more.names().two_sided(), "the ratings must have users and items as two sides");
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

MEANDER_API std::vector<ScoredPair> Recommender::for_items(std::vector<Node> items, Index top) const {
    for (const Node each : items) require_item(each);
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
    return rank(std::array{detail::History{.items = items}}, {.top = top, .threads = 1});
}

MEANDER_API std::vector<ScoredPair> Recommender::similar_to(Node item, Index top) const {
    require_item(item);
    detail::require(top >= 1, "top must be at least 1, not ", top);
    const Graph& similar = model().similar;
    detail::BestPairs best(top);
    for (std::size_t k = 0; k < similar.neighbors(item).size(); ++k)
        best.offer({item, similar.neighbors(item)[k], static_cast<float>(similar.weights(item)[k])});
    return std::move(best).sorted();
}

MEANDER_API Node Recommender::find(const NodeNames& names, std::string_view name, bool user,
                                   std::span<const std::string> shown) {
    const std::optional<Node> found = names.find(name, detail::user_side(names) ^ (user ? 0 : 1));
    if (found) return *found;
    const bool titled = std::ranges::find(shown, name) != shown.end();
    const Node node = titled ? find_node(name, names, shown) : -1;
    detail::require(titled && is_user(names, node) == user, "there is no ", user ? "user" : "item", " named '", name,
                    "'");
    return node;
}

MEANDER_API void Recommender::require_item(Node node) const {
    detail::require_nodes(std::array{node}, names().size());
    detail::require(ratings_->is_item(node), "'", names()[node], "' is a user, not an item");
}

MEANDER_API std::vector<ScoredPair> Recommender::most_popular(Node user, Index top) const {
    const detail::Ratings& ratings = *ratings_;
    std::vector<ScoredPair> list;
    for (const Node each : ratings.items().first(std::min(top, std::ssize(ratings.items()))))
        list.push_back(
            {user, each, static_cast<float>(ratings.degree(each)) / static_cast<float>(ratings.users().size())});
    return list;
}

MEANDER_API std::vector<ScoredPair> Recommender::best_of(std::span<const NodePair> pairs, View<const float> rows,
                                                         Index top, Workspace& workspace) const {
    const detail::Scratch<float> scores(workspace, rows.rows(), 1);
    const bool reranks = model().network.hidden.inputs() > 0;
    if (reranks) model().network.predict(rows, scores, workspace);
    detail::BestPairs best(top);
    for (Index i = 0; i < rows.rows(); ++i)
        best.offer({pairs[i].source, pairs[i].target,
                    reranks ? scores(i, 0) : std::exp(rows(i, detail::Shortlists::walk_column))});
    return std::move(best).sorted();
}

MEANDER_API std::vector<ScoredPair> Recommender::rank(std::span<const detail::History> given,
                                                      const RecommendOptions& options) const {
    detail::check_options(options);
    const ProgressScope scope(options.progress);
    const Index top = std::min(options.top, std::ssize(ratings_->items()));
    detail::require_memory(sizeof(ScoredPair) * static_cast<double>(top * std::ssize(given)), "the lists",
                           "ask for fewer items");
    const Index grain = detail::users_per_piece(model().ratings);
    const std::vector<detail::History> histories = detail::by_likeness(given, *ratings_);
    std::vector<ScoredPair> lists(top * histories.size(), {.target = -1});
    Workspace workspace(options.threads);
    const auto rank_piece = [&](Index piece, Workspace& local) {
        const auto own =
            std::span(histories).subspan(piece * grain, std::min(grain, std::ssize(histories) - piece * grain));
        auto history = own.begin();
        detail::Shortlists(*ratings_, model().similar, model().spectrum)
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

}  // namespace meander
