#include <meander/embed/embed.hpp>
#include <meander/embed/factorize_pmi.hpp>
#include <meander/eval/classification.hpp>
#include <meander/eval/links.hpp>
#include <meander/graph/transform.hpp>
#include <meander/io/labels.hpp>
#include <meander/io/read_graph.hpp>
#include <meander/similarity/autocovariance.hpp>
#include <meander/walk/pagerank.hpp>
#include <meander/walk/standard.hpp>

#include "support/data.hpp"

TEST_CASE("autocovariance eigenvalues of real graphs") {
    for (const std::string name : {"blogcatalog", "airport"}) {
        check_values(embed(read_graph(data_file(name + "/edges.txt")), {.time = 3}).values,
                     name + "/expected/autocovariance-t3.txt", 1e-4);
    }
}

TEST_CASE("PMI and directed values of real graphs") {
    const Graph blogs = read_graph(data_file("blogcatalog/edges.txt"));
    check_values(factorize(pmi(standard_walk(blogs), {.time = 4})).values, "blogcatalog/expected/pmi-t4.txt", 1e-3);
    const Graph mail = read_graph(data_file("email-eu-core/email-Eu-core.txt"), {.direction = Direction::directed});
    check_values(factorize(autocovariance(pagerank_walk(mail)), {.dimensions = 64}).values,
                 "email-eu-core/expected/directed-autocovariance-t3.txt", 1e-4);
}

TEST_CASE("the embedding paper's link protocol") {
    const Graph train = read_graph(data_file("blogcatalog/links/train.txt"));
    const EdgeList test = edges_among(read_graph(data_file("blogcatalog/links/test.txt")), train.names());
    CHECK_NEAR(evaluate_links(link_scores(embed(train, {.time = 3})), train, test.pairs).precision_at_share(), 0.1802,
               0.001);
}

TEST_CASE("default vectors classify a sparse and a dense real graph") {
    for (const auto& [name, least] : {std::pair<std::string, double>{"cora", 0.77}, {"flickr", 0.53}}) {
        const Graph graph = read_graph(data_file(name + "/edges.txt"));
        const Labels labels = read_labels(data_file(name + "/labels.txt"), graph.names());
        CHECK(evaluate_classification(embed(graph).vectors, labels, {.train = 0.1}).micro > least);
    }
}
