/// Sets of small labelled graphs. What has a JSON form comes back in that.
#include <meander/explain/explain_set.hpp>
#include <meander/explain/json.hpp>
#include <meander/explain/model_file.hpp>
#include <meander/io/tu.hpp>

#include "binding.hpp"

namespace binding {
namespace {

std::optional<GraphModel> graph_model(const std::optional<nb::bytes>& model, Keywords& given) {
    std::optional<Pooling> pooling;
    if (!model) return std::nullopt;
    given.take({{pooling, pooling_option}});
    return parse_graph_model(source_of(*model, "the model"), pooling);
}

nb::dict classify_set(const GraphSet& set, const std::optional<nb::bytes>& saved, const nb::dict& keywords) {
    Keywords given(keywords);
    GraphClassification found = given.run(ClassifyGraphsOptions{.model = graph_model(saved, given)},
                                          [&](const auto& options) { return classify_graphs(set, options); });
    nb::dict result;
    result["labels"] = owning(std::move(found.labels));
    result["probabilities"] = owning(std::move(found.probabilities));
    result["classes"] = owning(found.model.classes());
    result["accuracy"] = found.accuracy;
    result["model"] = saved ? *saved : stored(found.model);
    return result;
}

nb::dict explain_graphs(const GraphSet& set, const std::optional<nb::bytes>& saved, const nb::dict& keywords) {
    Keywords given(keywords);
    SetExplainOptions request{.model = graph_model(saved, given)};
    std::optional<nb::bytes> distance;
    given.take("labels", request.search.labels).take("distance", distance);
    if (distance) request.distance = parse_learned_distance(source_of(*distance, "the distance"));
    const SetExplanation found =
        given.run(std::move(request), [&](const auto& options) { return explain_set(set, options); });
    nb::dict result;
    result["json"] = to_json(found.explanation);
    result["accuracy"] = found.test_accuracy;
    result["left_out"] = found.left_out;
    result["choices"] = choices(found.choices.declared());
    result["model"] = stored(found.choices.model.value_or(GraphModel()));

    return result;
}

}  // namespace

void bind_sets(nb::module_& module) {
    nb::class_<GraphSet>(module, "GraphSet")
        .def(nb::init<>())
        .def_rw("classes", &GraphSet::classes)
        .def("add",
             [](GraphSet& self, std::vector<Label> labels, const Array<Node>& sources, const Array<Node>& targets,
                const std::vector<Label>& edge_labels) {
                 self.lacks_edge_labels =
                     (self.graphs.empty() || self.lacks_edge_labels) && edge_labels.empty() && sources.size() > 0;
                 self.graphs.emplace_back(std::move(labels), pairs_of(sources, targets), edge_labels);
             })
        .def("json", [](const GraphSet& self) { return to_json(std::span<const LabelledGraph>(self.graphs)); });
    module.def("read_tu",
               [](const std::filesystem::path& folder) { return unlocked([&] { return read_tu(folder); }); });
    for (const auto& [name, task] : {std::pair{"classify_graphs", &classify_set}, {"explain", &explain_graphs}})
        module.def(name, task, nb::arg("graphs"), nb::arg("model").none(), nb::arg("options"));
    module.def("substructures", [](const GraphSet& set, const nb::bytes& model, const LabelNames& names) {
        const std::vector<Substructure> found =
            substructures(parse_graph_model(source_of(model, "the model")), set.graphs);
        return nb::make_tuple(to_json(found), text(substructures_svg(found, names)));
    });
    module.def("draw_summary",
               [](const GraphSet& counterfactuals, const std::vector<Index>& covering, const LabelNames& names) {
                   Explanation covered{.counterfactuals = counterfactuals.graphs};
                   for (const Index counterfactual : covering)
                       covered.recourse.push_back({.counterfactual = counterfactual});
                   return text(summary_svg(covered, 0, names));
               });
    module.def("recourse", [](const GraphSet& graph, const GraphSet& counterfactuals, const LabelNames& names) {
        const Recourse way = recourse(graph.graphs.at(0), counterfactuals.graphs);

        return nb::make_tuple(way.counterfactual, way.distance, way.mapping, to_json(way.edits),
                              text(recourse_svg(graph.graphs[0], way, names)));
    });
}

}  // namespace binding
