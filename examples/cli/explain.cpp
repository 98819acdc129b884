#include <meander/explain/explain_set.hpp>
#include <meander/explain/json.hpp>
#include <meander/explain/model_file.hpp>
#include <meander/io/tu.hpp>

#include "session.hpp"

namespace cli {
namespace {

using namespace meander;

class Explain : public Command {
public:
    Arguments arguments() override {
        ExplainOptions& search = options_.search;
        return {{"TU_FOLDER", folder_, "A set of graphs in the TU format"},
                {"-o,--output", output_, "The summary and each input's recourse, as JSON"},
                {"--model", model_, "The classifier, as safetensors. Without it, one is trained"},
                {"--save-model", save_model_, "Keep the classifier"},
                {"--desired", options_.desired, "The class to reach; the classifier's last by default"},
                {"--distance-model", distance_model_,
                 "A learned distance in place of edit distance; its coverage is not proved"},
                {"--size", search.size, "The most graphs in the summary", {1, 1000}},
                {"--budget", search.budget, "Edits, as a share of both graphs' nodes and edges", {1e-9, 1}},
                {"--valence", options_.valence, "Give no node more neighbours than its label has anywhere in the set"},
                {"--steps", search.walk.steps, "Of the walk; up to 50000 by default", {0}},
                {"--rounds", search.rounds, "Of local search; up to 200 by default, and 0 for the paper's method", {0}},
                {"--without", without_,
                 "Leave reinforcement, importance or dynamic-teleport out of the walk; may be repeated"},
                {"--examples", options_.examples, "Choose the summary among the set's own graphs"},
                {"--plot", plot_, "Draw the summary, as SVG"},
                {"--plot-recourse", plot_recourse_, "Draw one graph with its edits, as SVG"},
                {"--graph", drawn_, "The id of that graph; the one with the least distance by default", positive},
                {"--label-names", label_names_, "For the pictures: a table of node labels and their names"}};
    }

    void run(Session& session) override {
        if (options_.examples) session.refuse({"--without"}, "with --examples");
        if (plot_recourse_.empty()) session.refuse({"--graph"}, "without --plot-recourse");
        if (plot_.empty() && plot_recourse_.empty()) session.refuse({"--label-names"}, "without a picture");
        CounterfactualWalkOptions& walk = options_.search.walk;
        walk.reinforcement = std::erase(without_, "reinforcement") == 0;
        walk.importance = std::erase(without_, "importance") == 0;
        walk.dynamic_teleport = std::erase(without_, "dynamic-teleport") == 0;
        if (!without_.empty()) throw UsageError(concat("the walk has no part '", without_[0], "'"));
        OutputFile& file =
            session.output(output_, extension_of(output_).empty() || extension_of(output_) == ".json", ".json");
        OutputFile* const plot = session.plot_output(plot_);
        OutputFile* const plot_recourse = session.plot_output(plot_recourse_);
        OutputFile* const saved = session.model_output(save_model_);
        const GraphSet set = read_tu(folder_);
        session.say(concat("read ", counted(std::ssize(set.graphs), "graph"), " with ",
                           counted(std::ssize(labels_in(set.graphs)), "node label"), " and ",
                           counted(std::ssize(distinct(set.classes)), "class")));
        const LabelNames names = label_names_.empty() ? LabelNames() : parse_label_names(session.input(label_names_));
        if (!distance_model_.empty()) options_.distance = parse_learned_distance(session.input(distance_model_));
        if (!model_.empty()) options_.model = parse_model<GcnModel<float>>(session.input(model_));
        if (drawn_) options_.shown = *drawn_ - 1;

        const SetExplanation result = explain_set(set, session.prepare(options_));
        session.show(result.choices);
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
        if (!set.classes.empty() && distinct(set.classes) != distinct(choices.model->classes))
            session.say(concat("the model numbers its classes ", joined(choices.model->classes),
                               " where the folder has ", joined(distinct(set.classes)),
                               "; the model's numbers are used here"));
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

    std::string folder_;
    std::string output_ = "-";
    std::string model_;
    std::string save_model_;
    std::string distance_model_;
    std::string plot_;
    std::string plot_recourse_;
    std::string label_names_;
    std::vector<std::string> without_;
    std::optional<Index> drawn_;
    SetExplainOptions options_;
};

}  // namespace

void add_explain_command(Commands& commands) {
    commands.push_back(
        {"explain", "Show what would change a graph classifier's verdicts", std::make_unique<Explain>()});
}

}  // namespace cli
