#include <meander/classify/classify.hpp>
#include <meander/classify/model_file.hpp>
#include <meander/io/results.hpp>
#include <meander/io/svg.hpp>

#include "inputs.hpp"
#include "prebuilt.hpp"

namespace cli {
namespace {

using namespace meander;

class ClassifyNodes : public GraphCommand {
public:
    Arguments arguments() override {
        return with_named_graph(
            Arguments{
                {"-o,--output", &output_, "node, label and probability: .tsv or .csv"},
                {"--labels", &labels_, "The known labels: a node and its label on each line"},
                {"--features", &features_, "Node features. Without them, an embedding of the graph stands in"},
                {"--method",
                 &method_,
                 "How the hops are mixed: learned (linear, mlp) or fixed; or a GCN",
                 {diffusion_names.begin(), diffusion_names.end()}},
                {.name = "--hops", .target = &options_.hops, .help = "The longest walk", .least = 1, .most = 1000},
                {.name = "--epochs", .target = &options_.epochs, .help = "At most this many", .least = 1},
                {"--test", &test_, "Other labels, to measure the accuracy on"},
                {"--save-model", &save_model_, "Keep the model, as safetensors"},
                {"--model", &model_, "Apply a saved model, in place of --labels"},
                {"--plot", &plot_, "Draw the hops' weights, as SVG"}} +
            label_input_.arguments());
    }

    void run(Session& session) override {
        if (labels_.empty() == model_.empty()) throw UsageError("give either --labels or --model");
        if (features_.empty() && !(save_model_.empty() && model_.empty()))
            throw UsageError(
                "a saved model needs --features, whose columns mean the same on the next run, as those of a new "
                "embedding or of another corpus would not");
        if (!model_.empty()) session.refuse({"--method", "--hops", "--epochs"}, "with --model");
        if (method_ == "gcn") session.refuse({"--hops"}, "on a GCN, which has two");
        OutputFile& file = session.nodes_output(output_);
        OutputFile* const saved = session.model_output(save_model_);
        OutputFile* const plot = session.plot_output(plot_);
        const auto [graph, features] = edges.read_with_features(session, features_);
        const std::vector<std::string> shown = edges.display.read(session, graph.names());
        const Labels known = label_input_.read(session, labels_, graph.names());
        const Labels test = label_input_.read(session, test_, graph.names());
        std::vector<Node> tested = test.labelled_nodes();
        std::erase_if(tested, [&](Node u) { return known.size() > 0 && !known.of_node[u].empty(); });
        require(test_.empty() || !tested.empty(),
                "every node of --test is also in --labels, so there is none to test on");
        if (known.classes.size() == 1) session.say("there is only one class, so every node gets it");
        options_.diffusion = diffusion_named(method_).value_or(Diffusion::linear);
        options_.seed = session.seed;
        options_.threads = session.threads;
        options_.progress = session.progress();
        Classification result =
            model_.empty() ? classify(graph, features, known, options_)
                           : classify(parse_diffusion_model(session.input(model_)), graph, features, session.threads);
        const NodeNames& classes = result.model.classes;
        // A label that was given is no guess.
        for (const Node u : known.labelled_nodes()) result.probabilities(u, result.labels[u] = known.of_node[u][0]) = 1;

        std::vector<std::string> labels;
        std::vector<float> probabilities;
        for (Node u = 0; u < graph.size(); ++u) {
            labels.push_back(classes[result.labels[u]]);
            probabilities.push_back(result.probabilities(u, result.labels[u]));
        }
        write_nodes(session, file, graph, {{{"label", labels}, {"probability", probabilities}}}, shown);
        if (saved != nullptr) saved->write(model_bytes(result.model));
        if (plot != nullptr) plot->write(to_svg(hop_chart(result.hop_weights)));
        session.summary.set("hop_weights", result.hop_weights);
        if (!std::isnan(result.validation_accuracy)) {
            session.say(concat("after ", result.epochs, " epochs, the accuracy on held-out labels is ",
                               brief(result.validation_accuracy)));
            session.summary.set("validation_accuracy", result.validation_accuracy);
        }
        if (test_.empty()) return;
        std::vector<Node> truth(graph.size(), -1);
        for (const Node u : tested) truth[u] = position_of(test.classes[test.of_node[u][0]], classes);
        require(std::ranges::any_of(tested, [&](Node u) { return truth[u] < classes.size(); }), test_,
                " has none of the classes that were learned: it has '", test.classes[0], "', and those are like '",
                classes[0], "'");
        session.say(concat("the accuracy on the test nodes, less any that were given, is ",
                           brief(accuracy(result.labels, truth))));
        session.summary.set("test_accuracy", accuracy(result.labels, truth));
    }

private:
    /// Past the end if it is none of them. pandas writes 3 as 3.0 in a column with a gap.
    static Node position_of(const std::string& label, const NodeNames& classes) {
        if (const std::optional<Node> same = classes.find(label)) return *same;
        const auto respelt = [&](const std::string& name) { return name == label + ".0" || name + ".0" == label; };
        return static_cast<Node>(std::ranges::find_if(classes, respelt) - classes.begin());
    }

    static Chart hop_chart(const std::vector<double>& weights) {
        Series line{.name = ""};
        for (const double weight : weights) line.points.push_back({static_cast<double>(line.points.size()), weight});
        return {
            .title = weights.empty() ? "A GCN has no hop weights" : "How much each hop counts",
            .x_label = "steps of the walk",
            .y_label = "weight",
            .series = {{.name = "", .points = {{0, 0}, {static_cast<double>(weights.size()) - 1, 0}}, .muted = true},
                       line}};
    }

    std::string output_ = "-";
    std::string labels_;
    LabelInput label_input_;
    std::string features_;
    std::string method_ = "linear";
    std::string test_;
    std::string save_model_;
    std::string model_;
    std::string plot_;
    ClassifyOptions options_;
};

}  // namespace

std::unique_ptr<Command> classify_command() { return std::make_unique<ClassifyNodes>(); }

}  // namespace cli
