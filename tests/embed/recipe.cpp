#include <meander/embed/presets.hpp>
#include <meander/embed/recipe.hpp>
#include <meander/graph/planted.hpp>
#include <meander/graph/polarized.hpp>
#include <meander/similarity/pole.hpp>

#include "support/test.hpp"

TEST_CASE("a recipe gives the vectors of the call that it stands for") {
    const Graph club = karate_club().graph;
    const auto by = [&](EmbedRecipe recipe) {
        recipe.dimensions = 4;
        return embed_by(club, recipe).embedding.vectors;
    };
    CHECK(by({}) == embed(club, {.dimensions = 4}).vectors);
    CHECK(by({.time = 2}) == embed(club, {.dimensions = 4, .time = 2}).vectors);
    CHECK(by({.preset = EmbedPreset::netmf}) == netmf(club, {.dimensions = 4}).vectors);
    CHECK(by({.preset = EmbedPreset::line}) == line(club, {.dimensions = 4}).vectors);
    CHECK(embed_by(club, {.similarity = EmbedSimilarity::pole}).embedding.vectors.cols() == pole_dimensions);
}

TEST_CASE("a recipe embeds at the time that it chose") {
    const PlantedGraph club = karate_club();
    const auto [embedding, choices, trial] =
        embed_by(club.graph, {.dimensions = 2, .choose_time = true, .labels = Labels::from_groups(club.groups)});
    const int time = trial.value_or(TimeChoice()).time;
    CHECK(choices.time == time);
    CHECK(embedding.vectors == embed(club.graph, {.dimensions = 2, .time = time}).vectors);
}

TEST_CASE("a directed embedding is written as sources beside targets") {
    const Graph club = karate_club().graph;
    const Embedding<float> embedding = embed(Graph(club.names(), club.edges(), Direction::directed), {.dimensions = 6});
    const Matrix<float> written = named_vectors(embedding).vectors;
    CHECK(written.leftCols(3) == embedding.vectors);
    CHECK(written.rightCols(3) == embedding.targets);
}

TEST_CASE("a signed graph's default vectors have the usual length, and their strengths are shares") {
    const Embedding<float> embedding =
        embed(polarized_graph({.nodes = 200, .edges = 2000, .blocks = 2}).graph, {.dimensions = 8});
    CHECK((embedding.vectors.rowwise().norm().array() - 2.5F).abs().maxCoeff() < 1e-4);
    REQUIRE(embedding.values.size() == 8);
    CHECK_NEAR(embedding.values.sum(), 1, 1e-9);
}
