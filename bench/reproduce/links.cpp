#include <meander/link/model_file.hpp>
#include <meander/meander.hpp>

#include "tables.hpp"

namespace reproduce {
namespace {

using namespace meander;
using Path = std::filesystem::path;

EdgeSplit read_split(const Path& folder, const Graph& train) {
    const auto part = [&](const char* name) {
        return exists(folder / name) ? edges_among(read_graph(folder / name), train.names()) : EdgeList();
    };
    return {.train = train, .valid = part("valid.txt"), .test = part("test.txt")};
}

LinkMetrics on_test(const AnySimilarity& scores, const EdgeSplit& split, int sign = 1) {
    return evaluate_links(scores, split.train, edges_of_sign(split.test, sign), {.ignored = split.valid.pairs});
}

void signed_links(const std::string& name, const EdgeSplit& split, const std::array<double, 4>& published) {
    std::size_t row = 0;
    for (const auto& [method, label] : {std::pair{SignedMethod::similarity, "POLE"},
                                        {SignedMethod::with_existence, "with existence"},
                                        {SignedMethod::learned, "learned"}}) {
        const SignedPredictors predictors = signed_predictors(split.train, {.method = method});
        for (const int sign : {1, -1}) {
            show(detail::concat(name, ", ", sign > 0 ? "positive" : "negative", " precision@100%: ", label),
                 row < published.size() ? published[row] : NAN,
                 on_test((sign > 0 ? predictors.positive : predictors.negative).scores(), split, sign)
                     .precision_at_share());
            ++row;
        }
    }
}

struct AttributedSet {
    std::string name;
    /// Average precision in percent: four heuristics, the cosine, and Gelato.
    std::array<double, 6> published;
    int seeds;
};

void attributed(const Path& data, const AttributedSet& set, bool train_gelato_too) {
    const Path folder = data / set.name;
    const auto [train, features] = read_features(folder / "features.mtx", read_graph(folder / "links/train.txt"));
    const EdgeSplit split = read_split(folder / "links", train);
    const auto row = [&](std::string_view what, double published, const AnySimilarity& scores) {
        show(detail::concat(set.name, ", AP in percent: ", what), published,
             100 * on_test(scores, split).average_precision);
    };
    const auto authors = std::get<GelatoModel>(load_link_model(folder / "links/gelato.safetensors"));
    if (train_gelato_too) {
        const auto [eta, alpha, beta, loops] = authors.settings;
        for (int seed = 0; seed < set.seeds; ++seed) {
            const GelatoOptions options{.eta = eta,
                                        .alpha = alpha,
                                        .beta = beta,
                                        .self_loops = loops,
                                        .validation = split.valid.pairs,
                                        .seed = static_cast<std::uint64_t>(seed)};
            row(detail::concat("Gelato trained here, seed ", seed), set.published[5],
                gelato_predictor(train_gelato(train, features, options).model, train, features).scores());
        }
        return;
    }
    row("common neighbours", set.published[0], common_neighbors(train));
    row("Adamic-Adar", set.published[1], adamic_adar(train));
    row("resource allocation", set.published[2], resource_allocation(train));
    row("autocovariance", set.published[3], autocovariance_predictor(train, {.scoring = Scoring::exact}).scores());
    row("cosine", set.published[4], FeatureCosine(features));
    row("Gelato, the authors' weights", set.published[5], gelato_predictor(authors, train, features).scores());
    row("multiscale without features", NAN, multiscale_predictor(train).scores());
    row("multiscale", NAN, multiscale_predictor(train, features).scores());
}

void attributed_sets(const Data& data, bool train_gelato_too) {
    const std::vector<AttributedSet> sets{{"cora", {1.10, 2.07, 2.02, 2.43, 0.42, 3.90}, 3},
                                          {"citeseer", {0.74, 1.24, 1.19, 2.65, 1.89, 4.55}, 3},
                                          {"pubmed", {0.36, 0.45, 0.33, 2.50, 0.07, 2.88}, 3},
                                          {"photo", {7.73, 9.67, 10.77, 16.63, 0.11, 25.68}, 1},
                                          {"computers", {5.09, 6.52, 7.71, 11.64, 0.07, 18.77}, 1}};
    for (const AttributedSet& set : sets) {
        if (data.wants(set.name)) attributed(data.folder, set, train_gelato_too);
    }
}

}  // namespace

void embedding(const Data& data) {
    const EdgeSplit split =
        read_split(data.folder / "blogcatalog/links", read_graph(data.folder / "blogcatalog/links/train.txt"));
    const auto row = [&](std::string_view what, double published, const AnySimilarity& scores) {
        show(detail::concat("blogcatalog, precision@100%: ", what), published,
             on_test(scores, split).precision_at_share());
    };
    row("the paper's protocol", 0.1802, link_scores(embed(split.train, {.time = 3})));
    row("autocovariance predictor", NAN, autocovariance_predictor(split.train).scores());
    row("autocovariance by sampling", NAN, link_scores(embed_by_sampling(autocovariance(standard_walk(split.train)))));
    row("multiscale", NAN, multiscale_predictor(split.train).scores());

    const Graph blogs = read_graph(data.folder / "blogcatalog/edges.txt");
    const Labels interests = read_labels(data.folder / "blogcatalog/labels.txt", blogs.names());
    const auto nodes = [&](std::string_view what, double published, const Embedding<float>& vectors) {
        show(detail::concat("blogcatalog, Micro-F1: ", what), published,
             evaluate_classification(vectors.vectors, interests).micro);
    };
    nodes("PMI, t = 4", 0.418, factorize(pmi(standard_walk(blogs), {.time = 4})));
    nodes("the same, sketched", NAN, factorize(pmi(standard_walk(blogs), {.time = 4}), {.memory_budget = 0}));
    nodes("autocovariance, t = 5", 0.387, embed(blogs, {.time = 5}));
    nodes("DeepWalk", NAN, deepwalk(blogs));

    const Graph routes = read_graph(data.folder / "airport/edges.txt");
    const Labels countries = read_labels(data.folder / "airport/countries.txt", routes.names());
    const Embedding<float> airports = factorize(pmi(standard_walk(routes), {.time = 10, .average = true}));
    show("airport, NMI with countries: averaged PMI, t = 10", NAN,
         agreement(kmeans(airports.vectors, {.clusters = countries.classes.size()}).groups, countries.groups()).nmi);
}

void signed_graphs(const Data& data) {
    signed_links("wow-ep8",
                 read_split(data.folder / "wow-ep8/links", read_graph(data.folder / "wow-ep8/links/train.txt")),
                 {0.627, 0.145, 0.620, 0.244});
    for (const std::string market : {"alpha", "otc"}) {
        const Graph ratings = read_graph(data.folder / ("bitcoin-" + market) / ("soc-sign-bitcoin" + market + ".csv"));
        signed_links("bitcoin-" + market, split_edges(ratings, {.test = 0.2}), {NAN, NAN, NAN, NAN});
    }
}

void links(const Data& data) { attributed_sets(data, false); }
void gelato(const Data& data) { attributed_sets(data, true); }

}  // namespace reproduce
