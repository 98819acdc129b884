/// The commands that give each node a community, a class or a score.
#include <meander/anomaly/model_file.hpp>
#include <meander/anomaly/report.hpp>
#include <meander/classify/model_file.hpp>
#include <meander/classify/report.hpp>
#include <meander/community/pictures.hpp>

#include "inputs.hpp"

namespace cli {
namespace {

using namespace meander;

class FindCommunities : public GraphCommand {
public:
    Arguments arguments() override {
        OptionFields fields = options_.declared();
        const Argument stability = in_words("--stability", take(fields, "linearized"), {"exact", "linearized"});
        return flags_of(fields) +
               Arguments{
                   stability,
                   {"-o,--output", output_,
                    "node, its smallest community, and its community at each level: .tsv, .csv, .graphml or .gexf"},
                   {"--tree", tree_, "Also write each community's parent, level, size and natural scale"},

                   {"--plot", plot_, "Draw the hierarchy, or the scan, as SVG"},
                   {"--plot-quality", plot_quality_, "Draw the largest communities' quality against time, as SVG"}} +
               labels_.arguments("Known groups, to compare each level with") + with_names();
    }

    void run(Session& session) override {
        const bool by_time = options_.time || options_.scan;
        if (options_.time) session.refuse({"--plot"}, "with --time, which gives one partition");
        if (by_time) session.refuse({"--tree"}, "on Markov Stability");
        if (by_time || (tree_.empty() && plot_.empty())) {
            session.refuse({"--scales"}, "without the --tree or the --plot of a hierarchy");
            options_.scales = NaturalScales::none;
        }
        OutputFile& file = session.nodes_output(output_);
        OutputFile* const tree = tree_.empty() ? nullptr : &session.table_output(tree_);
        OutputFile* const plot = session.plot_output(plot_);
        OutputFile* const plot_quality = session.plot_output(plot_quality_);
        const Graph graph = edges.read(session);
        const std::vector<std::string> shown = edges.display.read(session, graph.names());
        const Labels known = labels_.read(session, graph.names());
        if (graph.negative_edge())
            session.refuse({"--tree", "--plot", "--plot-quality"}, "on factions, which have no hierarchy");

        const Communities found = communities(graph, session.prepare(options_));
        session.show(found.choices.declared());
        write_nodes(session, file, graph, to_table(found), shown);
        if (tree != nullptr)
            write_nodes(session, *tree, Graph(NodeNames::numbered(std::ssize(found.tree)), EdgeList{}),
                        tree_table(found), {});
        if (plot != nullptr) plot->write(by_time ? to_svg(scan_chart(found.scan)) : hierarchy_svg(found));
        if (plot_quality != nullptr)
            plot_quality->write(
                to_svg(quality_chart(flow_graph(graph, session.threads), found, session.prepare(QualityOptions()))));
        if (options_.scan && found.scan.robust.empty())
            session.say("no scale is robust, so the communities are those of the longest time");
        session.report("", {{"communities", found.count}});
        session.measure("the share of the edges whose sign disagrees", "disagreement", found.disagreement);
        for (std::size_t l = 0; l < found.levels.size(); ++l) {
            Facts facts{{"communities", std::ssize(distinct(found.levels[l]))}};
            if (by_time) facts.insert(facts.end(), {{"time", found.times[l]}, {"stability", found.stabilities[l]}});
            if (known.size() > 0) facts.emplace_back("ami", agreement(found.levels[l], known.groups()).ami);
            session.report(concat("level ", l + 1, ": ", listed(facts)), facts, concat("levels/", l, '/'));
        }
    }

private:
    std::string output_ = "-";
    std::string tree_;

    std::string plot_;
    std::string plot_quality_;
    LabelInput labels_;
    CommunityOptions options_;
};

/// A task that learns from labels and features, and can keep its model.
class NodeLearner : public GraphCommand {
protected:
    Arguments with_common(Arguments own) {
        return std::move(own) +
               Arguments{features_argument(features_),
                         {"--test", test, "Other labels, to measure the result on"},
                         {"--save-model", save_model_, "Keep the model, as safetensors"},
                         {"--model", model, "Apply a saved model, in place of --labels"}} +
               labels.arguments("The known labels, to train on") + with_names();
    }

    /// Opens the outputs, and reads the graph.
    AttributedGraph begin(Session& session) {
        if (features_.empty() && !(save_model_.empty() && model.empty()))
            throw UsageError(
                "a saved model needs --features, whose columns mean the same on the next run, as those of a new "
                "embedding or of another corpus would not");
        file = &session.nodes_output(output);
        saved = session.model_output(save_model_);
        picture = session.plot_output(plot);
        AttributedGraph data = edges.read_with_features(session, features_);
        shown = edges.display.read(session, data.graph.names());
        return data;
    }

    std::string output = "-";
    std::string plot;
    std::string test;
    std::string model;
    LabelInput labels;
    OutputFile* file = nullptr;
    OutputFile* saved = nullptr;
    OutputFile* picture = nullptr;
    std::vector<std::string> shown;

private:
    std::vector<std::string> features_;
    std::string save_model_;
};

class ClassifyNodes : public NodeLearner {
public:
    Arguments arguments() override {
        return with_common(
            flags_of(options_.declared()) +
            Arguments{{"-o,--output", output, "node, label and probability: .tsv, .csv, .graphml or .gexf"},
                      {"--probabilities", each_class_, "Also write each class's probability"},
                      {"--plot", plot, "Draw the hops' weights, as SVG"}});
    }

    void run(Session& session) override {
        if (model.empty()) session.need("--labels");

        const auto [graph, features] = begin(session);
        const Labels known = labels.read(session, graph.names());
        const Labels truth = labels.read(session, graph.names(), test);
        if (known.classes.size() == 1) session.say("there is only one class, so every node gets it");
        if (!model.empty()) options_.model = parse_model<DiffusionModel>(session.input(model));
        const Classification result = classify(graph, features, known, session.prepare(options_));
        session.show(result.choices.declared());
        write_nodes(session, *file, graph, to_table(result, known, each_class_), shown);
        if (saved != nullptr) saved->write(model_bytes(result.model));
        if (picture != nullptr) picture->write(to_svg(hop_chart(result)));
        session.report("", {{"hop_weights", result.hop_weights}});
        session.measure(concat("after ", result.epochs, " epochs, the accuracy on held-out labels"),
                        "validation_accuracy", result.validation_accuracy);
        if (!test.empty())
            session.measure("the accuracy on the test nodes, less any that were given,", "test_accuracy",
                            test_accuracy(result, truth, known));
    }

private:
    bool each_class_ = false;
    ClassifyOptions options_;
};

class FindAnomalies : public NodeLearner {
public:
    Arguments arguments() override {
        return with_common(
            flags_of(options_.declared()) +
            Arguments{{"-o,--output", output,
                       "node, score, scale, group (-1 for none) and reason: .tsv, .csv, .graphml or .gexf"},
                      {"--normal", normal_,
                       "A label of normal nodes, unless words such as 0 or benign tell; may be repeated"},
                      {"--plot", plot, "Draw the anomalies' energy by band, as SVG"}});
    }

    void run(Session& session) override {
        if (session.first_given({"--features", "--text"}).empty()) session.refuse({"--plot"}, "without --features");
        if (!session.given.contains("--labels")) session.refuse({"--save-model"}, "without --labels");
        if (session.first_given({"--labels", "--test"}).empty()) session.refuse({"--normal"}, "without labels");
        const auto [graph, features] = begin(session);
        const Labels given = labels.read(session, graph.names());
        const std::vector<Node> known = classes_in(given, session);
        const std::vector<Node> truth = classes_in(labels.read(session, graph.names(), test), session);
        if (!known.empty()) options_.normal = normal_;
        if (!model.empty()) options_.model = parse_model<WaveletModel>(session.input(model));
        const Anomalies found = anomalies(graph, features, given, session.prepare(options_));
        session.measure(concat("after ", found.epochs, " epochs, the AUC on held-out labels"), "validation_auc",
                        found.validation_auc);
        session.show(found.choices.declared());
        write_nodes(session, *file, graph, to_table(found), shown);
        if (saved != nullptr) saved->write(model_bytes(*found.model));
        if (picture != nullptr) picture->write(to_svg(energy_chart(found, graph, features, found.choices)));
        session.report(concat("found ", counted(std::ssize(found.groups), "group"), " among the highest scores"),
                       {{"groups", std::ssize(found.groups)}});
        if (test.empty()) return;
        const AnomalyAucs aucs = evaluate_anomalies(found, graph, features, truth, known);
        const Facts facts{{"score", aucs.score}, {"degree", aucs.degree}, {"feature_norm", aucs.feature_norm}};
        session.report("AUC: " + listed(facts), facts, "auc/");
    }

private:
    [[nodiscard]] std::vector<Node> classes_in(const Labels& given, Session& session) const {
        if (given.size() == 0) return {};
        std::vector<Node> classes = anomaly_classes(given, normal_);
        session.say(concat("of those, ", std::ranges::count(classes, 0), " are normal and ",
                           std::ranges::count(classes, 1), " anomalous"));
        return classes;
    }

    std::vector<std::string> normal_;
    AnomalyOptions options_;
};

}  // namespace

void add_node_commands(Commands& commands) {
    commands.push_back({"communities", "Find communities within communities", std::make_unique<FindCommunities>()});
    commands.push_back({"classify", "Label all nodes from a few", std::make_unique<ClassifyNodes>()});
    commands.push_back({"anomalies", "Score each node, and find anomalous groups", std::make_unique<FindAnomalies>()});
}

}  // namespace cli
