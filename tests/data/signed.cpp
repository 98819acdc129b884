#include <meander/embed/factorize.hpp>
#include <meander/eval/links.hpp>
#include <meander/graph/transform.hpp>
#include <meander/io/read_graph.hpp>
#include <meander/link/signed.hpp>
#include <meander/similarity/polarization.hpp>

#include "support/data.hpp"

TEST_CASE("polarization in the US Congress") {
    const Graph graph = read_graph(data_file("congress/edges.txt"));
    const Polarization result = polarization(graph);
    std::ifstream file(data_file("congress/expected/polarization-t10.txt"));
    Index count = 0;
    std::string name;
    for (double expected = 0; file >> name >> expected; ++count)
        CHECK_NEAR(result.values[graph.names().at(name)], expected, 1e-4);
    CHECK(count == graph.size());
    CHECK_NEAR(polarization(graph, {.time = std::pow(10, 0.2)}).mean, 0.9227, 1e-4);
}

TEST_CASE("POLE in the European Parliament") {
    const Graph train = read_graph(data_file("wow-ep8/links/train.txt"));
    const EdgeList test = edges_among(read_graph(data_file("wow-ep8/links/test.txt")), train.names());
    check_values(factorize(pole(train), {.dimensions = pole_dimensions}).values,
                 "wow-ep8/expected/pole-train-t3.1623.txt", 1e-4);
    for (const auto& [method, positive, negative] :
         {std::tuple{SignedMethod::similarity, 0.629, 0.146}, {SignedMethod::with_existence, 0.624, 0.245}}) {
        const SignedPredictors predictors = signed_predictors(train, {.method = method});
        CHECK_NEAR(evaluate_links(predictors.positive.scores(), train, edges_of_sign(test, 1)).precision_at_share(),
                   positive, 0.005);
        CHECK_NEAR(evaluate_links(predictors.negative.scores(), train, edges_of_sign(test, -1)).precision_at_share(),
                   negative, 0.005);
    }
}
