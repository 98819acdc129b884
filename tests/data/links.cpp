#include <meander/eval/links.hpp>
#include <meander/features/read_features.hpp>
#include <meander/graph/transform.hpp>
#include <meander/io/read_graph.hpp>
#include <meander/link/autocovariance.hpp>
#include <meander/link/model_file.hpp>
#include <meander/similarity/neighborhood.hpp>

#include "support/data.hpp"

TEST_CASE("the heuristics and the authors' Gelato weights on citation graphs") {
    for (const auto& [name, expected] :
         {std::pair{std::string("cora"), std::array{1.103, 2.070, 2.019, 2.429, 0.421, 3.907}},
          {"citeseer", {0.735, 1.235, 1.189, 2.647, 1.887, 4.565}}}) {
        const auto [train, features] =
            read_features(data_file(name + "/features.mtx"), read_graph(data_file(name + "/links/train.txt")));
        const EdgeList test = edges_among(read_graph(data_file(name + "/links/test.txt")), train.names());
        const EdgeList valid = edges_among(read_graph(data_file(name + "/links/valid.txt")), train.names());
        const std::vector<AnySimilarity> methods{
            common_neighbors(train),
            adamic_adar(train),
            resource_allocation(train),
            autocovariance_predictor(train, {.scoring = Scoring::exact}).scores(),
            FeatureCosine(features),
            predictor_from_model(load_link_model(data_file(name + "/links/gelato.safetensors")), train, features)
                .scores()};
        for (std::size_t k = 0; k < methods.size(); ++k) {
            CHECK_NEAR(100 * evaluate_links(methods[k], train, test.pairs, {.ignored = valid.pairs}).average_precision,
                       expected[k], 0.02);
        }
    }
}
