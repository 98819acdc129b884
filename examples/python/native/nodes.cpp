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
    CommunityOptions options;
    Keywords given(keywords);
    given.take("time", options.time).take("scan", options.scan);
    options = given.finish(options);
    Communities found = unlocked([&] { return communities(graph, options); });
    nb::dict rest;
    rest["choices"] = choices(found.choices);
    rest["count"] = found.count;
    rest["disagreement"] = found.disagreement;
    NodeTable table = to_table(found);
    if (options.scan || !found.tree.empty()) {
        rest["draw"] = nb::cpp_function([kept = std::make_shared<Communities>(std::move(found))] {
            return text(kept->tree.empty() ? to_svg(scan_chart(kept->scan)) : hierarchy_svg(*kept));
        });
    }
    return nb::make_tuple(std::move(table), rest);
}

nb::tuple measure_polarization(const Graph& graph, const nb::dict& keywords) {
    PolarizationOptions request;
    Keywords given(keywords);
    given.take("time", request.time).take("nodes", request.nodes);
    const Polarization found = unlocked([&, options = given.finish(request)] { return polarization(graph, options); });
    nb::dict rest;
    rest["choices"] = choices(found.choices);
    rest["mean"] = found.mean;
    rest["margin"] = found.margin;
    return nb::make_tuple(to_table(found), rest);
}

struct Threads {
    int threads = 0;
};

nb::tuple classify_nodes(const Graph& graph, const Features& features, const Labels& labels,
                         const std::optional<nb::bytes>& model, const nb::dict& keywords) {
    Keywords given(keywords);
    Classification found;
    if (model) {
        const auto saved = parse_model<DiffusionModel>(source_of(*model, "the model"));
        found = unlocked([&, run = given.finish(Threads())] { return classify(saved, graph, features, run.threads); });
    } else {
        ClassifyOptions request;
        given.take("diffusion", request.diffusion).take("channels", request.channels);
        given.take("epochs", request.epochs).take("patience", request.patience).take("dropout", request.dropout);
        given.take("learning_rate", request.learning_rate).take("weight_decay", request.weight_decay);
        found = unlocked([&, options = given.finish(request)] { return classify(graph, features, labels, options); });
    }
    NodeTable table = to_table(found, labels);
    nb::dict rest;
    rest["choices"] = choices(found.choices);
    rest["classes"] = texts(found.model.classes);
    rest["validation_accuracy"] = found.validation_accuracy;
    rest["draw"] = nb::cpp_function([chart = hop_chart(found)] { return text(to_svg(chart)); });
    if (!features.empty()) rest["model"] = stored(found.model);
    rest["probabilities"] = owning(std::move(found.probabilities));
    return nb::make_tuple(std::move(table), rest);
}

nb::tuple find_anomalies(const Graph& graph, const Features& features, const Labels& labels,
                         const std::optional<nb::bytes>& model, const nb::dict& keywords) {
    Keywords given(keywords);
    nb::dict rest;
    Anomalies found;
    if (model) {
        const auto saved = parse_model<WaveletModel>(source_of(*model, "the model"));
        found = unlocked([&, run = given.finish(Threads())] { return anomalies(saved, graph, features, run.threads); });
    } else if (labels.size() > 0) {
        WaveletOptions options;
        std::vector<std::string> normal;
        given.take("normal", normal).take("width", options.width).take("epochs", options.epochs);
        given.take("patience", options.patience).take("learning_rate", options.learning_rate);
        options = given.finish(options);
        const WaveletTraining training =
            unlocked([&] { return train_wavelet_network(graph, features, anomaly_classes(labels, normal), options); });
        found = unlocked([&] { return anomalies(training.model, graph, features, options.threads); });
        rest["model"] = stored(training.model);
        rest["validation_auc"] = training.validation_auc;
    } else {
        AnomalyOptions request;
        given.take("order", request.order);
        found = unlocked([&, options = given.finish(request)] { return anomalies(graph, features, options); });
    }
    rest["choices"] = choices(found.choices);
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
