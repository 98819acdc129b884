/// Each of these gives a table by node, and a dictionary of what else it found.
#include <meander/anomaly/model_file.hpp>
#include <meander/anomaly/report.hpp>
#include <meander/classify/model_file.hpp>
#include <meander/classify/report.hpp>
#include <meander/community/pictures.hpp>
#include <meander/similarity/polarization.hpp>

#include "binding.hpp"

namespace binding {
namespace {

nb::tuple find_communities(const Graph& graph, const nb::dict& keywords) {
    Communities found =
        Keywords(keywords).run(CommunityOptions(), [&](const auto& options) { return communities(graph, options); });
    nb::dict rest;
    rest["tree"] = tree_table(found);
    rest["choices"] = choices(found.choices.declared());
    rest["count"] = found.count;
    rest["disagreement"] = found.disagreement;
    NodeTable table = to_table(found);
    if (found.choices.scan || !found.tree.empty()) {
        rest["draw"] = nb::cpp_function([kept = std::make_shared<Communities>(std::move(found))] {
            return text(kept->tree.empty() ? to_svg(scan_chart(kept->scan)) : hierarchy_svg(*kept));
        });
    }
    return nb::make_tuple(std::move(table), rest);
}

nb::tuple measure_polarization(const Graph& graph, const nb::dict& keywords) {
    PolarizationOptions request;
    Keywords given(keywords);
    given.take("nodes", request.nodes);
    const Polarization found = given.run(request, [&](const auto& options) { return polarization(graph, options); });
    nb::dict rest;
    rest["choices"] = choices(found.choices.declared());
    rest["mean"] = found.mean;
    rest["margin"] = found.margin;
    return nb::make_tuple(to_table(found), rest);
}

nb::tuple classify_nodes(const Graph& graph, const Features& features, const Labels& labels,
                         const std::optional<nb::bytes>& model, const nb::dict& keywords) {
    ClassifyOptions request;
    if (model) request.model = parse_model<DiffusionModel>(source_of(*model, "the model"));
    Classification found = Keywords(keywords).run(
        std::move(request), [&](const auto& options) { return classify(graph, features, labels, options); });
    NodeTable table = to_table(found, labels);
    nb::dict rest;
    rest["choices"] = choices(found.choices.declared());
    rest["classes"] = texts(found.model.classes);
    rest["validation_accuracy"] = found.validation_accuracy;
    rest["draw"] = nb::cpp_function([chart = hop_chart(found)] { return text(to_svg(chart)); });
    if (!features.empty()) rest["model"] = stored(found.model);
    rest["probabilities"] = owning(std::move(found.probabilities));
    return nb::make_tuple(std::move(table), rest);
}

nb::tuple find_anomalies(const Graph& graph, const Features& features, const Labels& labels,
                         const std::optional<nb::bytes>& model, const nb::dict& keywords) {
    AnomalyOptions request;
    if (model) request.model = parse_model<WaveletModel>(source_of(*model, "the model"));
    Keywords given(keywords);
    given.take("normal", request.normal);
    Anomalies found =
        given.run(std::move(request), [&](const auto& options) { return anomalies(graph, features, labels, options); });
    nb::dict rest;
    if (found.model) {
        rest["model"] = stored(*found.model);
        rest["validation_auc"] = found.validation_auc;
    }
    rest["choices"] = choices(found.choices.declared());
    NodeTable table = to_table(found);
    if (!features.empty()) {
        rest["draw"] = nb::cpp_function([graph, features, kept = std::make_shared<Anomalies>(std::move(found))] {
            return text(to_svg(energy_chart(*kept, graph, features, kept->choices)));
        });
    }
    return nb::make_tuple(std::move(table), rest);
}

}  // namespace

void bind_nodes(nb::module_& module) {
    module.def("communities", find_communities);
    module.def("polarization", measure_polarization);
    for (const auto& [name, task] : {std::pair{"classify", &classify_nodes}, {"anomalies", &find_anomalies}})
        module.def(name, task, nb::arg("graph"), nb::arg("features"), nb::arg("labels"), nb::arg("model").none(),
                   nb::arg("options"));
}

}  // namespace binding
