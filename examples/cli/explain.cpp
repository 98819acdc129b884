#include <meander/explain/classify_graphs.hpp>
#include <meander/explain/explain_set.hpp>
#include <meander/explain/json.hpp>
#include <meander/explain/model_file.hpp>
#include <meander/explain/pictures.hpp>
#include <meander/io/tu.hpp>

#include "inputs.hpp"

namespace cli {
namespace {

using namespace meander;

std::string joined(const std::vector<Label>& labels) {
    std::string text;
    for (const Label label : labels) text += concat(text.empty() ? "" : ",", label);
    return text;
}

/// A command on a set of graphs and a classifier of them.
class SetCommand : public Command {
protected:
    Arguments with_common(const Arguments& own) {
        return Arguments{
                   {"TU_FOLDER", folder_, "A set of graphs in the TU format"},
                   {"--model", model_,
                    "The classifier, as safetensors: ours, or from PyTorch Geometric. Without it, one is trained"},
                   {"--pooling", OptionField(pooling_, pooling_option)},
                   {"--save-model", save_model_, "Keep the classifier"},
                   {"--label-names", label_names_, "For the pictures: a table of node labels and their names"}} +
               own;
    }

    /// Opens the model's output, and reads the inputs.
    GraphSet begin(Session& session) {
        if (model_.empty()) session.refuse({"--pooling"}, "without --model");
        if (session.first_given({"--plot", "--plot-recourse"}).empty())
            session.refuse({"--label-names"}, "without a picture");
        saved = session.model_output(save_model_);
        GraphSet set = read_tu(folder_);
        session.say(concat("read ", counted(std::ssize(set.graphs), "graph"), " with ",
                           counted(std::ssize(labels_in(set.graphs)), "node label"), ", ",
                           counted(std::ssize(edge_labels_in(set.graphs)), "edge label"), " and ",
                           counted(std::ssize(distinct(set.classes)), "class")));
        if (!label_names_.empty()) names = parse_label_names(session.input(label_names_));
        if (!model_.empty()) model = parse_graph_model(session.input(model_), pooling_);
        comparable = !set.classes.empty() &&
                     (!model || std::ranges::includes(distinct(model->classes()), distinct(set.classes)));
        if (!set.classes.empty() && !comparable)
            session.say(concat("the model numbers its classes ", joined(model->classes()), " where the folder has ",
                               joined(distinct(set.classes)), "; the model's numbers are used here"));
        return set;
    }

    static OutputFile& json_output(Session& session, const std::string& path) {
        return session.output(path, extension_of(path).empty() || extension_of(path) == ".json", ".json");
    }

    OutputFile* saved = nullptr;
    LabelNames names;
    std::optional<GraphModel> model;
    /// Whether the set has classes, and the model knows them.
    bool comparable = false;

private:
    std::string folder_;
    std::string model_;
    std::optional<Pooling> pooling_;
    std::string save_model_;
    std::string label_names_;
};

class ClassifyGraphs : public SetCommand {
public:
    Arguments arguments() override {
        return with_common(flags_of(options_.declared()) +
                           Arguments{{"-o,--output", output_, "graph, label and probability: .tsv or .csv"},
                                     {"--probabilities", each_class_, "Also write each class's probability"},
                                     {"--substructures", parts_,
                                      "Also write the substructures that speak most for each class, as JSON"},
                                     {"--plot", plot_, "Draw those, as SVG"}});
    }

    void run(Session& session) override {
        OutputFile& file = session.table_output(output_);
        OutputFile* const parts = parts_.empty() ? nullptr : &json_output(session, parts_);
        OutputFile* const plot = session.plot_output(plot_);
        const GraphSet set = begin(session);
        options_.model = model;
        const GraphClassification found = classify_graphs(set, session.prepare(options_));
        write_nodes(session, file, Graph(NodeNames::numbered(std::ssize(set.graphs), 1), EdgeList{}),
                    to_table(found, each_class_), {});
        if (saved != nullptr) saved->write(model_bytes(found.model));
        if (parts != nullptr || plot != nullptr) {
            const std::vector<Substructure> strongest =
                substructures(found.model, set.graphs, {.threads = session.threads});
            if (parts != nullptr) parts->write(to_json(strongest));
            if (plot != nullptr) plot->write(substructures_svg(strongest, names));
        }
        session.measure(
            model ? "the accuracy" : concat("the accuracy by ", options_.folds.value_or(5), "-fold cross-validation"),
            "accuracy", model && comparable ? accuracy(found, set.classes) : found.accuracy);
    }

private:
    std::string output_ = "-";
    std::string parts_;
    std::string plot_;
    bool each_class_ = false;
    ClassifyGraphsOptions options_;
};

class Explain : public SetCommand {
public:
    Arguments arguments() override {
        OptionFields fields = options_.declared();
        Argument without("--without",
                         "Leave reinforcement, importance or dynamic-teleport out of the walk; may be repeated");
        without.kind = Argument::Kind::list;
        for (const char* part : {"reinforcement", "importance", "dynamic_teleport"})
            without.fields.push_back(take(fields, part));
        without.store = [parts = without.fields](std::string name) {
            std::ranges::replace(name, '-', '_');
            find_option(parts, name).set("false");
        };
        return with_common(
            flags_of(fields) +
            Arguments{{"-o,--output", output_, "The summary and each input's recourse, as JSON"},
                      {"--distance-model", distance_model_,
                       "A learned distance in place of edit distance; its coverage is not proved"},
                      without,
                      {"--plot", plot_, "Draw the summary, as SVG"},
                      {"--plot-recourse", plot_recourse_, "Draw one graph with its edits, as SVG"},
                      {"--graph", drawn_, "The id of that graph; the one with the least distance by default", {1}}});
    }

    void run(Session& session) override {
        if (options_.examples) session.refuse({"--without"}, "with --examples");
        if (plot_recourse_.empty()) session.refuse({"--graph"}, "without --plot-recourse");

        OutputFile& file = json_output(session, output_);
        OutputFile* const plot = session.plot_output(plot_);
        OutputFile* const plot_recourse = session.plot_output(plot_recourse_);
        const GraphSet set = begin(session);
        if (!distance_model_.empty()) options_.distance = parse_learned_distance(session.input(distance_model_));
        options_.model = model;
        if (drawn_) options_.shown = *drawn_ - 1;

        const SetExplanation result = explain_set(set, session.prepare(options_));
        session.show(result.choices.declared());
        file.write(to_json(result.explanation));
        if (saved != nullptr) saved->write(model_bytes(*result.choices.model));
        if (plot != nullptr) plot->write(summary_svg(result.explanation, options_.search.budget, names));
        if (plot_recourse != nullptr) plot_recourse->write(recourse_svg(set, result, names));
        tell(session, set, result);
    }

private:
    static void tell(Session& session, const GraphSet& set, const SetExplanation& result) {
        const auto& [found, left_out, accuracy, choices] = result;
        session.measure("the trained classifier's accuracy on held-out graphs", "test_accuracy", accuracy);
        if (!left_out.empty())
            session.say(concat("left out ", counted(std::ssize(left_out), "graph"),
                               " with a node label that the model does not know, such as graph ", left_out[0] + 1));
        const Index size = std::ssize(found.counterfactuals);
        session.report(
            found.inputs.empty()
                ? concat("there is nothing to explain: the classifier gives every graph the class ", *choices.desired)
            : size == 0 ? concat("found no graph that the classifier gives the class ", *choices.desired)
                        : concat("a summary of ", counted(size, "graph"), " of class ", *choices.desired, " covers ",
                                 brief(100 * found.coverage), "% of ", counted(std::ssize(found.inputs), "input"),
                                 "; the median distance is ", brief(found.median_cost),
                                 size < choices.search.size ? "; the search found no more that help" : ""),
            {{"graphs", std::ssize(set.graphs) - std::ssize(left_out)},
             {"left_out", std::ssize(left_out)},
             {"inputs", std::ssize(found.inputs)},
             {"size", size},
             {"coverage", found.coverage},
             {"median_cost", found.median_cost}});
    }

    std::string output_ = "-";
    std::string distance_model_;
    std::string plot_;
    std::string plot_recourse_;

    std::optional<Index> drawn_;
    SetExplainOptions options_;
};

}  // namespace

void add_set_commands(Commands& commands) {
    commands.push_back(
        {"classify-graphs", "Classify whole graphs, such as molecules", std::make_unique<ClassifyGraphs>()});
    commands.push_back(
        {"explain", "Show what would change a graph classifier's verdicts", std::make_unique<Explain>()});
}

}  // namespace cli
