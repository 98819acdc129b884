/// What a task would choose on a large input is forced on a small one.
#include "contracts/example.hpp"

namespace {

/// `run` gives a result with `choices`, and `answer` its numbers. Each path must repeat from the choices that it
/// reports, and reach the `least` quality.
template <DeclaredOptions Options, class Run, class Answer, class Quality>
void check_paths(const Options& options, const std::vector<Choices>& paths, const Run& run, const Answer& answer,
                 const Quality& quality, double least) {
    for (const Choices& path : paths) {
        INFO((path.empty() ? "by default" : path.begin()->first + " = " + path.begin()->second));
        const auto result = run(with_choices(options, path));
        const Choices reported = choices_of(result.choices);
        CHECK_FALSE(reported.empty());
        CHECK(std::ranges::includes(reported, path));
        CHECK((answer(run(with_choices(options, reported))) == answer(result)));
        CHECK(quality(result) >= least);
    }
}

}  // namespace

TEST_CASE("every path of an embedding finds the blocks") {
    const Example given;
    const Choices pmi{{"similarity", "pmi"}, {"sketch", "false"}};
    check_paths(
        EmbedRecipe{.dimensions = 4},
        {{}, {{"steps", "4"}}, {{"algorithm", "factorization"}}, pmi, {{"similarity", "pmi"}, {"sketch", "true"}}},
        [&](const auto& options) { return embed_by(given.graph, options); },
        [](const auto& result) { return numbers_in(result.embedding.vectors); },
        [&](const auto& result) { return evaluate_classification(result.embedding.vectors, given.labels).micro; }, 0.9);
}

TEST_CASE("every path of communities finds the blocks") {
    const Example given;
    const auto check = [&](const CommunityOptions& first, const std::vector<Choices>& paths) {
        check_paths(
            first, paths, [&](const auto& options) { return communities(given.graph, options); },
            [](const auto& result) { return result.labels; },
            [&](const auto& result) { return agreement(result.labels, given.planted.groups).ami; }, 0.9);
    };
    check({}, {{}, {{"thorough", "false"}}, {{"scales", "local"}}, {{"batched", "true"}}});
    check({.time = 1.5}, {{}, {{"linearized", "true"}}, {{"batched", "true"}, {"linearized", "true"}}});
}

TEST_CASE("every path of classification and of anomalies gives the right answer") {
    const Example given;
    const NodeSplit split = split_nodes(given.planted.groups, 0.7);
    const Labels known = Labels::from_groups(detail::only_at(given.planted.groups, split.train));
    check_paths(
        ClassifyOptions{.hops = 4, .epochs = 60},
        {{}, {{"precompute", "false"}}, {{"refit", "false"}}, {{"weigh", "true"}, {"trees", "true"}}},
        [&](const auto& options) { return classify(given.graph, given.features, known, options); },
        [](const auto& result) { return result.labels; },
        [&](const auto& result) { return accuracy(result.labels, given.planted.groups); }, 0.95);

    Eigen::MatrixXd wide(given.graph.size(), 300);
    Random random(1);
    for (Index k = 0; k < wide.size(); ++k)
        wide(k) = random.normal() + (k / wide.rows() % 4 == given.planted.groups[k % wide.rows()] ? 4 : 0);
    const InjectedGraph data = inject_anomalies(given.graph, wide, {.groups = {{12, 1}}});
    check_paths(
        AnomalyOptions{}, {{}, {{"project", "true"}}},
        [&](const auto& options) { return anomalies(data.graph, data.features, options); },
        [](const auto& result) { return result.scores; },
        [&](const auto& result) { return roc_auc(result.scores, data.sizes); }, 0.9);
}

TEST_CASE("every path of link prediction finds hidden edges, and scores pairs as it ranks them") {
    const EdgeSplit split = split_edges(ring_of_cliques(30, 8).graph);
    check_paths(
        LinkOptions{}, {{}, {{"exact", "true"}}, {{"dimensions", "30"}}, {{"method", "resource-allocation"}}},
        [&](const auto& options) { return link_predictor(split.train, {}, options); },
        [](const auto& result) { return numbers_in(result.links); },
        [&](const auto& result) {
            for (const auto [source, target, score] : result.links.top({.top = 5}))
                CHECK_NEAR(result.links.score(target, source), score, 1e-4 * score);
            return evaluate_links(result.links.scores(), split.train, split.test.pairs).average_precision;
        },
        0.9);
}

TEST_CASE("a sample of nodes estimates the polarization") {
    const Graph feuds = Example().feuds;
    const Polarization sampled = polarization(feuds, {.sample = 40});
    CHECK(sampled.nodes.size() == 40);
    CHECK_NEAR(sampled.mean, polarization(feuds).mean, 2 * sampled.margin);
}

TEST_CASE("an unknown choice or value is refused") {
    CHECK_ERROR(UnusedOption, "only order, project", with_choices(AnomalyOptions{}, {{"exact", "true"}}));
    CHECK_ERROR(UnusedOption, "cannot be 'yes'", with_choices(AnomalyOptions{}, {{"project", "yes"}}));
}
