#include <meander/anomaly/energy.hpp>
#include <meander/anomaly/model_file.hpp>
#include <meander/io/results.hpp>
#include <meander/io/svg.hpp>

#include "inputs.hpp"
#include "prebuilt.hpp"

namespace cli {
namespace {

using namespace meander;

/// The spectra of the features of single anomalies, of small and of large groups, and of all nodes.
Chart energy_chart(const AttributedGraph& data, const Anomalies& found, Session& session) {
    constexpr Index bands = 10;
    const Matrix<float> signal = feature_signal(data.features, session.seed, session.threads);
    const std::vector<double> rank = ranks(found.scores);
    const auto group_size = [&](Node u) {
        return found.group_of[u] < 0 ? 0 : found.groups[found.group_of[u]].nodes.size();
    };
    Chart chart{.title = "Energy of the features by band: what differs from its neighbours lies to the right",
                .x_label = "frequency",
                .y_label = "share of the energy"};
    const auto add = [&](const std::string& name, FunctionRef<bool(Node)> chosen) {
        Matrix<float> part = signal;
        for (Node u = 0; u < part.rows(); ++u) part.row(u) *= chosen(u) ? 1.0F : 0.0F;
        if (part.isZero(0)) return;
        Series& series = chart.series.emplace_back(Series{.name = name, .muted = chart.series.empty()});
        for (const double share :
             spectral_energy(data.graph, part,
                             {.bands = bands, .steps = 16, .threads = session.threads, .progress = session.progress()})
                 .shares)
            series.points.push_back({static_cast<double>(2 * series.points.size() + 1) / bands, share});
    };
    add("all nodes", [](Node) { return true; });
    add("top 5%, alone",
        [&](Node u) { return group_size(u) == 0 && rank[u] > 0.95 * static_cast<double>(rank.size()); });
    add("groups of up to 10", [&](Node u) { return group_size(u) > 0 && group_size(u) <= 10; });
    add("larger groups", [&](Node u) { return group_size(u) > 10; });
    return chart;
}

class FindAnomalies : public GraphCommand {
public:
    Arguments arguments() override {
        return with_named_graph(
            Arguments{{"-o,--output", &output_, "node, score, scale and group (-1 for none): .tsv or .csv"},
                      {"--features", &features_,
                       "Required but for --text: Matrix Market, .npy, or a table whose first column is the node"},
                      {"--labels", &labels_, "Known normal and anomalous nodes, to train on"},
                      {"--normal", &normal_,
                       "A label of normal nodes, unless words such as 0 or benign tell; may be repeated"},
                      {"--test", &test_, "Other labels, to measure the AUC on"},
                      {"--save-model", &save_model_, "With --labels: keep the model, as safetensors"},
                      {"--model", &model_, "Apply a saved model"},
                      {"--plot", &plot_, "Draw the anomalies' energy by band, as SVG"}} +
            label_input_.arguments());
    }

    void run(Session& session) override {
        if (!labels_.empty() && !model_.empty()) throw UsageError("--labels and --model contradict each other");
        if (labels_.empty() && !save_model_.empty()) throw UsageError("without --labels there is no model to save");
        if (features_.empty() && !edges.has_own_features()) throw UsageError("--features is required");
        if (features_.empty() && !(model_.empty() && save_model_.empty()))
            throw UsageError("a saved model needs --features, since another corpus has other words");
        if (labels_.empty() && test_.empty()) session.refuse({"--normal"}, "without labels");
        LabelInput::require_use(session);
        OutputFile& file = session.nodes_output(output_);
        OutputFile* const saved = session.model_output(save_model_);
        OutputFile* const plot = session.plot_output(plot_);
        const AttributedGraph data = edges.read_with_features(session, features_);
        const Graph& graph = data.graph;
        const std::vector<std::string> shown = edges.display.read(session, graph.names());
        const std::vector<Node> known = read_classes(session, labels_, graph);
        std::vector<Node> test = read_classes(session, test_, graph);
        for (Node u = 0; u < graph.size(); ++u) test[u] = known[u] < 0 ? test[u] : -1;
        require(test_.empty() || (std::ranges::count(test, 0) > 0 && std::ranges::count(test, 1) > 0),
                "--test needs a normal and an anomalous node that are not in --labels");
        const Anomalies found = detect(session, data, known, saved);

        std::vector<float> scales;
        for (const Node group : found.group_of)
            scales.push_back(static_cast<float>(group < 0 ? 1 : found.groups[group].scale));
        const std::vector<float> scores(found.scores.begin(), found.scores.end());
        write_nodes(session, file, graph, {{{"score", scores}, {"scale", scales}, {"group", found.group_of}}}, shown);
        if (plot != nullptr) plot->write(to_svg(energy_chart(data, found, session)));
        session.say(concat("scored ", graph.size(), " nodes, and found ", counted(std::ssize(found.groups), "group"),
                           " among the highest"));
        session.summary.set("groups", std::ssize(found.groups));
        if (test_.empty()) return;
        const auto [degrees, norms] = anomaly_baselines(graph, data.features);
        for (const auto& [name, values] :
             {std::pair{"score", &found.scores}, {"degree", &degrees}, {"feature_norm", &norms}}) {
            session.say(concat("AUC of the ", name, ": ", brief(roc_auc(*values, test))));
            session.summary.set(concat("auc/", name), roc_auc(*values, test));
        }
    }

private:
    [[nodiscard]] std::vector<Node> read_classes(Session& session, const std::string& path, const Graph& graph) const {
        if (path.empty()) return std::vector<Node>(graph.size(), -1);
        std::vector<Node> classes = anomaly_classes(label_input_.read(session, path, graph.names()), normal_);
        session.say(concat("of those, ", std::ranges::count(classes, 0), " are normal and ",
                           std::ranges::count(classes, 1), " anomalous"));
        return classes;
    }

    Anomalies detect(Session& session, const AttributedGraph& data, const std::vector<Node>& known,
                     OutputFile* saved) const {
        if (!model_.empty())
            return anomalies(parse_wavelet_model(session.input(model_)), data.graph, data.features, session.threads);
        if (labels_.empty())
            return anomalies(data.graph, data.features,
                             {.seed = session.seed, .threads = session.threads, .progress = session.progress()});
        const WaveletTraining training =
            train_wavelet_network(data.graph, data.features, known,
                                  {.seed = session.seed, .threads = session.threads, .progress = session.progress()});
        if (saved != nullptr) saved->write(model_bytes(training.model));
        if (!std::isnan(training.validation_auc)) {
            session.say(concat("after ", training.epochs, " epochs, the AUC on held-out labels is ",
                               brief(training.validation_auc)));
            session.summary.set("validation_auc", training.validation_auc);
        }
        return anomalies(training.model, data.graph, data.features, session.threads);
    }

    std::string output_ = "-";
    std::string features_;
    std::string labels_;
    LabelInput label_input_;
    std::vector<std::string> normal_;
    std::string test_;
    std::string save_model_;
    std::string model_;
    std::string plot_;
};

}  // namespace

std::unique_ptr<Command> anomalies_command() { return std::make_unique<FindAnomalies>(); }

}  // namespace cli
