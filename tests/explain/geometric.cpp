#include <meander/explain/model_file.hpp>
#include <meander/io/detail/dialect.hpp>

#include "support/labelled.hpp"

namespace {

Source changed(const Source& file, FunctionRef<void(detail::TensorFile&)> change) {
    detail::TensorFile arrays = detail::parse_safetensors(file);
    change(arrays);
    return {file.name, detail::to_safetensors(arrays)};
}

Source renamed(const std::string& fixture, const std::vector<std::pair<std::string, std::string>>& starts) {
    const auto path = std::filesystem::path(__FILE__).parent_path() / "geometric" / (fixture + ".safetensors");
    return changed(read_source(path), [&](detail::TensorFile& file) {
        for (const auto& [name, tensor] : std::exchange(file.tensors, {})) {
            std::string spelt = name;
            for (const auto& [from, to] : starts) {
                if (name.starts_with(from)) spelt.replace(0, from.size(), to);
            }
            file.tensors[spelt] = tensor;
        }
    });
}

}  // namespace

TEST_CASE("other layers whose arrays have the shapes of a GCN's are refused") {
    const Source sage = renamed("gcn-version-1-sum", {{"conv1.", "conv1.lin_l."}, {"conv2.", "conv1.lin_r."}});
    CHECK_ERROR(FileError, "no layer of a GCN", parse_graph_model(sage, Pooling::sum));
    const Source normed_head = renamed("gcn-half-mean", {{"norms.", "mlp.norms."}, {"lins.", "mlp.lins."}});
    CHECK_ERROR(FileError, "in its head", parse_graph_model(normed_head, Pooling::mean));
}

TEST_CASE("classifiers from PyTorch Geometric give its own answers, also after saving") {
    const std::vector<LabelledGraph> graphs{{{0, 1, 2, 0, 1}, {{0, 1}, {1, 2}, {2, 0}, {2, 3}, {3, 4}}},
                                            {{2, 0, 0, 1}, {{0, 1}, {0, 2}, {0, 3}}},
                                            {{1, 2}, {}}};
    const std::string name = GENERATE("published-max", "gcn-mean", "gcn-version-1-sum", "gcn-half-mean", "gin-sum",
                                      "gin-normed-max", "gin-mlp-mean");
    CAPTURE(name);
    Source file = read_source(std::filesystem::path(__FILE__).parent_path() / "geometric" / (name + ".safetensors"));
    if (name == "gin-normed-max") {
        CHECK_ERROR(FileError, "whether a ReLU follows", parse_graph_model(file, Pooling::max));
        file = changed(file, [](detail::TensorFile& arrays) { arrays.metadata["relu"] = "true"; });
    }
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
