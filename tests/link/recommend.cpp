#include <meander/eval/recommendations.hpp>
#include <meander/eval/split.hpp>
#include <meander/graph/builder.hpp>
#include <meander/link/detail/ratings.hpp>
#include <meander/link/model_file.hpp>

#include "support/test.hpp"

namespace {

/// 120 users and 60 items, both numbered from 0. Each user has about half the items of one of six genres.
Graph genre_ratings(bool items_first = false) {
    GraphBuilder builder = items_first ? GraphBuilder("movieId", "userId") : GraphBuilder("userId", "movieId");
    Random random(1);
    for (int user = 0; user < 120; ++user) {
        for (int item = user % 6; item < 60; item += 6) {
            if (random.below(2) == 0)
                builder.add_edge(items_first ? item : user, items_first ? user : item, 1 + item % 5);
        }
    }
    builder.add_node("idle", items_first ? 1 : 0);
    return builder.build();
}

int genre(const NodeNames& names, Node node) { return std::stoi(names[node]) % 6; }

}  // namespace

TEST_CASE("users get items of their genre that they lack, whichever side they are on") {
    const EdgeSplit split = split_edges(genre_ratings(GENERATE(false, true)), {.test = 0.2});
    const Graph& ratings = split.train;
    const Recommender recommender(train_recommender(ratings, {.rerank = GENERATE(false, true)}).model);
    const std::vector<ScoredPair> lists = recommender.top({.top = 9});
    REQUIRE(lists.size() == 121 * 9);
    for (const auto [user, item, score] : lists) {
        REQUIRE((ratings.names().side_name(user) == "userId" && ratings.names().side_name(item) == "movieId"));
        REQUIRE(ratings.weight(user, item) == 0);
    }
    CHECK(evaluate_recommendations(lists, split.test.pairs, 9).recall > 0.95);
    const Node user = recommender.user(7);
    CHECK(std::ssize(recommender.top({.top = 1000, .users = {user}})) == 60 - std::ssize(ratings.neighbors(user)));
}

TEST_CASE("a saved recommender serves new users, similar items, and users without a history") {
    const RecommenderModel model = train_recommender(genre_ratings()).model;
    const Recommender recommender(parse_model<RecommenderModel>({"file", model_bytes(model)}));
    const NodeNames& names = recommender.names();
    const std::vector<ScoredPair> fresh = recommender.for_items({recommender.item(2), recommender.item(8)}, 8);
    REQUIRE(fresh.size() == 8);
    for (const ScoredPair& pair : fresh) CHECK((genre(names, pair.target) == 2 && std::stoi(names[pair.target]) > 8));
    const std::vector<ScoredPair> similar = recommender.similar_to(recommender.item(3), 20);
    CHECK(similar.size() == 9);
    for (const ScoredPair& pair : similar) CHECK(genre(names, pair.target) == 3);

    GraphBuilder later("movie", "user");
    for (const char* item : {"2", "8", "unheard of"}) later.add_edge(item, "new");
    later.add_edge("unheard of", "stranger");
    const Graph ratings = recommender.with_ratings(later.build());
    const auto list_of = [&](const char* user) {
        std::vector<Node> items;
        for (const ScoredPair& pair : recommender.top(ratings, {.top = 8, .users = {ratings.names().at(user)}}))
            items.push_back(pair.target);
        return items;
    };
    CHECK(std::ranges::equal(list_of("new"), fresh, {}, {}, &ScoredPair::target));
    CHECK(list_of("stranger") == list_of("idle"));
    for (Node item = 121; item < 181; ++item)
        CHECK(model.ratings.neighbors(item).size() <= model.ratings.neighbors(list_of("idle")[0]).size());

    CHECK_ERROR(InvalidInput, "no user named '500'", recommender.user(500));
    CHECK_ERROR(InvalidInput, "not an item", recommender.for_items({recommender.user(1)}));
    CHECK_ERROR(InvalidInput, "two sides", train_recommender(GraphBuilder().build()));
}

TEST_CASE("Recall and NDCG follow their definitions") {
    const std::vector<ScoredPair> lists{{0, 5, 3}, {0, 6, 2}, {0, 7, 1}, {1, 5, 1}, {2, 5, 1}};
    const RecommendationMetrics metrics = evaluate_recommendations(lists, {{0, 6}, {0, 7}, {0, 8}, {5, 1}}, 2);
    CHECK(metrics.users == 2);
    CHECK_NEAR(metrics.recall, (1.0 / 3 + 1) / 2, 1e-12);
    CHECK_NEAR(metrics.ndcg, (1 / (1 + std::log2(3)) + 1) / 2, 1e-12);
}

TEST_CASE("a held-out interaction that is listed twice counts once") {
    const std::vector<ScoredPair> lists{{0, 5, 1}};
    CHECK(evaluate_recommendations(lists, {{0, 5}, {0, 6}, {6, 0}}).recall == 0.5);
}

TEST_CASE("the items' vectors are singular vectors, whichever side is the smaller") {
    GraphBuilder builder("user", "item");
    const int users = GENERATE(20, 90);
    Random random(1);
    for (int k = 0; k < 900; ++k) builder.add_edge(random.below(users), random.below(50));
    const detail::Ratings ratings(builder.build());
    Eigen::MatrixXf normalised(users, 50);
    for (const Node user : ratings.users()) {
        for (const Node item : ratings.items())
            normalised(ratings.place(user), ratings.place(item)) =
                ratings.graph().weight(user, item) != 0 ? ratings.padded_root(user) * ratings.padded_root(item) : 0;
    }
    Workspace workspace(1);
    const auto [vectors, values] = detail::item_vectors(ratings, 4, 1, workspace);
    REQUIRE(vectors.rows() == 50);
    const Eigen::MatrixXf images = normalised.transpose() * (normalised * vectors);
    for (Index j = 0; j < 4; ++j) {
        CHECK_NEAR(vectors.col(j).norm(), 1, 1e-3);
        CHECK_NEAR(images.col(j).dot(vectors.col(j)) / images.col(0).norm(), values[j], 1e-3);
    }
}

TEST_CASE("lists come in the order of the users who were asked for, and do not depend on the others") {
    GraphBuilder builder("user", "item");
    Random random(1);
    for (int k = 0; k < 3000; ++k) builder.add_edge(random.below(400), random.below(30));
    const Recommender recommender(train_recommender(builder.build(), {.rerank = false}).model);
    std::vector<Node> users;
    std::vector<ScoredPair> singly;
    for (const int id : {31, 7, 250, 7, 99, 2}) {
        users.push_back(recommender.user(id));
        std::ranges::copy(recommender.top({.top = 28, .users = {users.back()}}), std::back_inserter(singly));
    }
    const auto ends = [](const ScoredPair& pair) { return NodePair{pair.source, pair.target}; };
    CHECK(std::ranges::equal(recommender.top({.top = 28, .users = users}), singly, {}, ends, ends));
}
