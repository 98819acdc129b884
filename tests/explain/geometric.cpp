#include <meander/explain/model_file.hpp>
#include <meander/io/detail/dialect.hpp>

#include "support/labelled.hpp"

TEST_CASE("classifiers from PyTorch Geometric give its own answers, also after saving") {
    const std::vector<LabelledGraph> graphs{{{0, 1, 2, 0, 1}, {{0, 1}, {1, 2}, {2, 0}, {2, 3}, {3, 4}}},
                                            {{2, 0, 0, 1}, {{0, 1}, {0, 2}, {0, 3}}},
                                            {{1, 2}, {}}};
    const std::string name = GENERATE("published-max", "gcn-mean", "gcn-version-1-sum", "gcn-half-mean", "gin-sum",
                                      "gin-normed-max", "gin-mlp-mean");
    CAPTURE(name);
    const Source file =
        read_source(std::filesystem::path(__FILE__).parent_path() / "geometric" / (name + ".safetensors"));
    const GraphModel model = parse_graph_model(file, detail::parse_setting<Pooling>(name.substr(name.rfind('-') + 1)));
    const Source saved{"saved", model_bytes(model)};
    const std::string listed = detail::ModelReader(file).text("expected");
    const auto expected = detail::split(listed, ",");
    for (std::size_t k = 0; k < 9; ++k) {
        const double logarithm = detail::to_number(expected.at(k)).value_or(1);
        CHECK_NEAR(std::log(model.probabilities(graphs[k / 3])[k % 3]), logarithm, 1e-4);
        CHECK_NEAR(std::log(parse_graph_model(saved).probabilities(graphs[k / 3])[k % 3]), logarithm, 1e-4);
    }
    if (name == "published-max") {
        CHECK(parse_graph_model(file).probabilities(graphs[0]) == model.probabilities(graphs[0]));
        CHECK_ERROR(FileError, "has the pooling max", parse_graph_model(saved, Pooling::sum));
    } else {
        CHECK_ERROR(FileError, "`pooling`", parse_graph_model(file));
    }
}
