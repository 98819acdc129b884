/// Every declared option changes the answer, or is refused.
#include <map>
#include <set>

#include <meander/meander.hpp>

#include "contracts/example.hpp"
#include "support/test.hpp"

namespace {

/// A value for an option, and the other options under which it must make a difference.
struct Trial {
    std::string name;
    std::string value;
    Choices context{};
};

/// Fails for an option without a trial too, so that a new one cannot be forgotten.
template <DeclaredOptions Options, std::invocable<const Options&> Run>
void check_effects(const Options& base, const std::vector<Trial>& trials, const Run& run) {
    for (const OptionField& field : base.declared()) {
        CAPTURE(field.option.name);
        CHECK_FALSE(field.option.help.empty());
        CHECK(std::ranges::count(trials, field.option.name, &Trial::name) > 0);
    }
    std::map<Choices, Numbers> usual;
    for (const auto& [name, value, context] : trials) {
        CAPTURE(name, value);
        const Options options = with_choices(base, context);
        if (!usual.contains(context)) usual[context] = run(options);
        CHECK((run(with_choices(options, {{name, value}})) != usual[context]));
    }
}

}  // namespace

TEST_CASE("each option of an embedding has an effect") {
    const Graph graph = block_model({.nodes = 120, .edges = 500, .blocks = 3}).graph;
    check_effects(EmbedOptions{.dimensions = 4},
                  {{"dimensions", "6"},
                   {"time", "2"},
                   {"average", "true", {{"time", "3"}}},
                   {"rescale", "false", {{"time", "3"}}},
                   {"steps", "2"},
                   {"tolerance", "1e-9", {{"time", "3"}}}},
                  [large = Example().graph](const auto& options) { return numbers_in(embed(large, options).vectors); });
    const Choices exact{{"algorithm", "factorization"}};
    const Choices pmi{{"similarity", "pmi"}};
    const Choices sampled{{"algorithm", "sampling"}, {"average", "true"}};
    check_effects(EmbedRecipe{.dimensions = 32},
                  {{"dimensions", "6"},
                   {"steps", "2"},
                   {"preset", "netmf"},
                   {"algorithm", "factorization"},
                   {"similarity", "pmi", exact},
                   {"time", "2", exact},
                   {"choose_time", "true", {{"algorithm", "factorization"}, {"dimensions", "4"}}},
                   {"average", "true", exact},
                   {"continuous", "true", exact},
                   {"p", "4", sampled},
                   {"q", "4", sampled},
                   {"floor", "zero", pmi},
                   {"negatives", "2", sampled},
                   {"negatives", "2", {{"similarity", "pmi"}, {"floor", "zero"}}},
                   {"pairs", "10000", sampled},
                   {"memory", "0", pmi},
                   {"sketch", "true", pmi},
                   {"taper", "true", sampled},
                   {"by_magnitude", "true", exact}},
                  [&](const auto& options) { return numbers_in(embed_by(graph, options).embedding.vectors); });
}

TEST_CASE("each option of neighbours, links and recommendation has an effect") {
    const Example given;
    Matrix<float> points(2000, 16);
    Workspace workspace(1);
    detail::set_random(view(points), 0, workspace);
    check_effects(NeighborOptions{}, {{"top", "3"}, {"exact", "false"}, {"recall", "0.5", {{"exact", "false"}}}},
                  [&](const auto& options) { return numbers_in(nearest_neighbors(points, options)); });
    check_effects(RankOptions{}, {{"top", "3"}, {"per_node", "true"}}, [&](const auto& options) {
        return numbers_in(top_links(adamic_adar(given.graph), given.graph, options));
    });

    const PlantedGraph small = block_model({.nodes = 100, .edges = 400, .blocks = 4});
    const Features features = noisy_features(small.groups, 8, 2);
    const Choices walk{{"method", "autocovariance"}, {"exact", "false"}, {"dimensions", "4"}};
    const Choices gelato{{"eta", "0.1"},          {"alpha", "0.5"}, {"beta", "0.5"},
                         {"self_loops", "false"}, {"epochs", "1"},  {"rows", "32"}};
    Choices lasting = gelato;
    lasting["epochs"] = "12";
    check_effects(LinkOptions{},
                  {{"method", "adamic-adar", {{"method", "common-neighbors"}}},
                   {"time", "2", walk},
                   {"dimensions", "8", walk},
                   {"exact", "true", {{"exact", "false"}}},
                   {"pole_scores", "existence", {{"pole_scores", "similarity"}}},
                   {"eta", "0.5", gelato},
                   {"alpha", "0.2", gelato},
                   {"beta", "0.9", gelato},
                   {"self_loops", "true", gelato},
                   {"variant", "mlp+cos+ac", gelato},
                   {"epochs", "3", gelato},
                   {"patience", "1", lasting},
                   {"learning_rate", "0.1", gelato},
                   {"rows", "64", gelato},
                   {"most_edges", "250", gelato}},
                  [&](LinkOptions options) {
                      // Stopping sooner may leave the same best model, so the work counts too.
                      std::set<double> steps;
                      options.progress = [&](const Progress& now) { return steps.insert(now.fraction), true; };
                      Numbers numbers = numbers_in(link_predictor(options.pole_scores ? given.feuds : small.graph,
                                                                  options.gelato.eta ? features : Features(), options)
                                                       .links);
                      if (options.gelato.epochs > 3) numbers.push_back(static_cast<double>(steps.size()));
                      return numbers;
                  });
    const Graph arcs(given.feuds.names(), given.feuds.edges(), Direction::directed);
    check_effects(SignOptions{}, {{"directions", "true"}}, [&](const auto& options) {
        return numbers_in(predict_signs(arcs, arcs.edges().pairs, options).positive);
    });
    check_effects(RecommenderOptions{.rerank = false}, {{"rerank", "true"}, {"dimensions", "2", {{"rerank", "true"}}}},
                  [&](const auto& options) {
                      return numbers_in(Recommender(train_recommender(given.ratings, options).model).top());
                  });
    check_effects(PolarizationOptions{}, {{"time", "2"}, {"sample", "10"}},
                  [&](const auto& options) { return polarization(given.feuds, options).values; });
}

TEST_CASE("each option of the tasks on nodes has an effect") {
    const Example given;
    const PlantedGraph vague = block_model({.nodes = 600, .edges = 3000, .blocks = 6, .mixing = 0.45});
    const Choices flat{{"time", "1"}, {"linearized", "true"}};
    check_effects(CommunityOptions{.thorough = {}},
                  {{"scales", "none"},
                   {"thorough", "false"},
                   {"batched", "true", flat},
                   {"time", "2", flat},
                   {"scan", "true", {{"scales", "none"}}},
                   {"linearized", "false", flat}},
                  [&](const auto& options) {
                      const Communities found = communities(options.scan ? given.graph : vague.graph, options);
                      Numbers numbers = numbers_in(found.labels);
                      for (const Community& each : found.tree)
                          numbers.push_back(std::isnan(each.natural_scale) ? 0 : each.natural_scale);
                      numbers.push_back(static_cast<double>(found.scan.partitions.size()));
                      return numbers;
                  });

    const Features features = noisy_features(vague.groups, 8, 2);
    const Labels labels = Labels::from_groups(vague.groups);
    const Choices weighed{{"weigh", "true"}, {"trees", "false"}};
    check_effects(ClassifyOptions{.hops = 2, .epochs = 5, .weigh = false},
                  {{"diffusion", "heat"},
                   {"hops", "3"},
                   {"channels", "8"},
                   {"epochs", "3"},
                   {"patience", "1", {{"epochs", "200"}, {"learning_rate", "0.3"}}},
                   {"learning_rate", "0.1"},
                   {"dropout", "0.5"},
                   {"weight_decay", "0.5"},
                   {"precompute", "false"},
                   {"refit", "false"},
                   {"weigh", "true"},
                   {"trees", "true", weighed}},
                  [&](const auto& options) {
                      return numbers_in(classify(vague.graph, features, labels, options).probabilities);
                  });

    std::vector<Node> odd = vague.groups;
    for (Node& group : odd) group = group == 0 ? 1 : 0;
    const Choices trained{{"epochs", "5"}};
    check_effects(
        AnomalyOptions{},
        {{"order", "2"},
         {"project", "true"},
         {"project", "true", trained},
         {"width", "8", trained},
         {"epochs", "10", trained},
         {"patience", "1", {{"epochs", "100"}, {"learning_rate", "0.1"}}},
         {"learning_rate", "0.1", trained},
         {"trees", "true", {{"epochs", "1"}, {"trees", "false"}}}},
        [&](const auto& options) {
            const bool supervised = options.network.epochs != WaveletOptions().epochs;
            return anomalies(vague.graph, features, supervised ? Labels::from_groups(odd) : Labels(), options).scores;
        });
}

TEST_CASE("each option of the tasks on sets of graphs has an effect") {
    GraphSet set;
    Random random(1);
    for (int k = 0; k < 60; ++k) {
        set.graphs.push_back(random_labelled(7 + k % 4, 1, 3, random));
        set.classes.push_back(k % 4 / 2);
    }
    check_effects(ClassifyGraphsOptions{}, {{"folds", "4"}, {"c", "0.01"}},
                  [&](const auto& options) { return numbers_in(classify_graphs(set, options).probabilities); });
    const Choices walking{{"steps", "300"}, {"rounds", "0"}, {"budget", "0.2"}, {"valence", "false"}};
    check_effects(
        SetExplainOptions{.model = classify_graphs(set).model},
        {{"desired", "0", walking},
         {"valence", "true", walking},
         {"published", "true", walking},
         {"examples", "true", {{"size", "2"}}},
         {"size", "1", walking},
         {"budget", "0.05", walking},
         {"rounds", "4", {{"steps", "5"}, {"rounds", "0"}}},
         {"steps", "20", walking},
         {"teleport", "0.6", walking},
         {"alpha", "0", walking},
         {"reinforcement", "false", {{"steps", "2000"}, {"rounds", "0"}, {"valence", "false"}, {"budget", "0.2"}}},
         {"importance", "false", walking},
         {"dynamic_teleport", "false", walking}},
        [&](SetExplainOptions options) {
            if (options.published) options.model.reset();
            const std::string text = to_json(explain_set(set, options).explanation);
            return numbers_in(text);
        });
}

TEST_CASE("an option that would have no effect is refused") {
    const Example given;
    const auto classified = [&](const ClassifyOptions& options) {
        return classify(given.graph, given.features, given.labels, options);
    };
    CHECK_ERROR(UnusedOption, "`hops` has no effect on a GCN", classified({.diffusion = Diffusion::gcn, .hops = 7}));
    CHECK_ERROR(UnusedOption, "`precompute`", classified({.diffusion = Diffusion::gcn, .precompute = true}));
    CHECK_ERROR(UnusedOption, "`batched`", communities(given.graph, {.batched = true, .scan = true}));
    CHECK_ERROR(UnusedOption, "`batched`", communities(given.feuds, {.batched = true}));
    CHECK_ERROR(UnusedOption, "`steps`", embed(given.graph, {.time = 3, .steps = 4}));
    CHECK_ERROR(UnusedOption, "`taper`", embed_by(given.graph, {.time = 3, .taper = true}));
    CHECK_ERROR(UnusedOption, "`labels`", embed_by(given.graph, {.labels = given.labels}));
    CHECK_ERROR(UnusedOption, "`order`", anomalies(given.graph, {}, {.order = 2}));
    CHECK_ERROR(UnusedOption, "`epochs`", anomalies(given.graph, given.features, {.network = {.epochs = 2}}));
    CHECK_ERROR(UnusedOption, "`hops` must be from 1 to 1000, not 0", classified({.hops = 0}));
    CHECK_ERROR(UnusedOption, "`dropout`", classified({.dropout = NAN}));

    // What a run reports can be passed in again.
    const Classification gcn = classified({.diffusion = Diffusion::gcn, .epochs = 2});
    CHECK(classified(gcn.choices).probabilities == gcn.probabilities);
}
