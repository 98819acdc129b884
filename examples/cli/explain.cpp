#include <meander/explain/explain.hpp>
#include <meander/explain/gcn_training.hpp>
#include <meander/explain/model_file.hpp>
#include <meander/explain/pictures.hpp>
#include <meander/io/table.hpp>
#include <meander/io/tu.hpp>

#include "session.hpp"

namespace cli {
namespace {

using namespace meander;

template <std::ranges::range Items>
std::string json_list(const Items& items, const auto& format, std::string_view separator = ", ") {
    std::string text;
    for (const auto& item : items) text += concat(text.empty() ? "" : separator, format(item));
    return concat('[', text, ']');
}

std::string edit_json(const Edit& edit) {
    constexpr std::array<std::string_view, 5> names{"remove_edge", "remove_node", "relabel", "add_node", "add_edge"};
    const std::string start = concat(R"({"op": ")", names[static_cast<std::size_t>(edit.kind)], '"');
    if (edit.other >= 0) return concat(start, R"(, "edge": [)", edit.node, ", ", edit.other, "]}");
    return concat(start, R"(, "node": )", edit.node,
                  edit.kind == Edit::Kind::remove_node ? "" : concat(R"(, "label": )", edit.label), '}');
}

/// All of it is numbers, and a line for each graph is easier to read than a library's layout.
std::string explanation_json(const Explanation& result, std::span<const Index> ids, double budget) {
    const auto graph_json = [](const LabelledGraph& graph) {
        const auto edge = [](NodePair pair) { return concat('[', pair.source, ", ", pair.target, ']'); };
        return concat(R"({"labels": )", json_list(graph.labels(), std::identity()), R"(, "edges": )",
                      json_list(graph.edges(), edge), '}');
    };
    const auto recourse_json = [&](const Recourse& each) {
        return concat(
            R"({"graph": )", ids[each.graph], R"(, "counterfactual": )", each.counterfactual, R"(, "distance": )",
            each.distance, R"(, "covered": )", each.distance <= budget ? "true" : "false", R"(, "mapping": )",
            json_list(each.mapping, std::identity()), R"(, "edits": )", json_list(each.edits, edit_json), '}');
    };
    return concat(R"({"coverage": )", result.coverage, R"(, "median_cost": )",
                  std::isnan(result.median_cost) ? "null" : concat(result.median_cost), R"(, "inputs": )",
                  result.inputs.size(), R"(, "budget": )", budget,
                  ",\n\"counterfactuals\": ", json_list(result.counterfactuals, graph_json, ",\n"),
                  ",\n\"recourse\": ", json_list(result.recourse, recourse_json, ",\n"), "}\n");
}

class Explain : public Command {
public:
    Arguments arguments() override {
        return {{"TU_FOLDER", &folder_, "A set of graphs in the TU format"},
                {"-o,--output", &output_, "The summary and each input's recourse, as JSON"},
                {"--model", &model_, "The classifier, as safetensors. Without it, one is trained"},
                {"--save-model", &save_model_, "Keep the classifier"},
                {.name = "--desired",
                 .target = &desired_,
                 .help = "The class to reach; the classifier's last by default",
                 .least = -2e9,
                 .most = 2e9},
                {"--distance-model", &distance_model_,
                 "A learned distance in place of edit distance; its coverage is not proved"},
                {.name = "--size",
                 .target = &options_.size,
                 .help = "The most graphs in the summary",
                 .least = 1,
                 .most = 1000},
                {.name = "--budget",
                 .target = &options_.budget,
                 .help = "Edits, as a share of both graphs' nodes and edges",
                 .least = 1e-9,
                 .most = 1},
                {"--valence", &valence_, "Give no node more neighbours than its label has anywhere in the set"},
                {.name = "--steps",
                 .target = &steps_,
                 .help = "Of the walk; up to 50000 by default",
                 .least = 0,
                 .most = 1e12},
                {.name = "--rounds",
                 .target = &rounds_,
                 .help = "Of local search; up to 200 by default, and 0 for the paper's method",
                 .least = 0,
                 .most = 1e6},
                {"--without",
                 &without_,
                 "Leave a part out of the walk; may be repeated",
                 {"reinforcement", "importance", "dynamic-teleport"}},
                {"--examples", &examples_, "Choose the summary among the set's own graphs"},
                {"--plot", &plot_, "Draw the summary, as SVG"},
                {"--plot-recourse", &plot_recourse_, "Draw one graph with its edits, as SVG"},
                {.name = "--graph",
                 .target = &drawn_,
                 .help = "The id of that graph; the one with the least distance by default",
                 .least = 1},
                {"--label-names", &label_names_, "For the pictures: a table of node labels and their names"}};
    }

    void run(Session& session) override {
        if (examples_) session.refuse({"--steps", "--rounds", "--without", "--valence"}, "with --examples");
        if (plot_recourse_.empty()) session.refuse({"--graph"}, "without --plot-recourse");
        if (plot_.empty() && plot_recourse_.empty()) session.refuse({"--label-names"}, "without a picture");
        OutputFile& file =
            session.output(output_, extension_of(output_).empty() || extension_of(output_) == ".json", ".json");
        OutputFile* const plot = session.plot_output(plot_);
        OutputFile* const plot_recourse = session.plot_output(plot_recourse_);
        OutputFile* const saved = session.model_output(save_model_);
        if (desired_ && *desired_ != std::floor(*desired_)) throw UsageError("--desired needs a whole number");
        const GraphSet set = read_tu(folder_);
        session.say(concat("read ", counted(std::ssize(set.graphs), "graph"), " with ",
                           counted(std::ssize(labels_in(set.graphs)), "node label"), " and ",
                           counted(std::ssize(distinct(set.classes)), "class")));
        const LabelNames names = read_names(session);
        std::optional<LearnedDistance> learned;
        if (!distance_model_.empty()) learned = parse_learned_distance(session.input(distance_model_));
        const GcnModel<float> model = model_.empty() ? train(session, set) : parse_gcn(session.input(model_));
        if (saved != nullptr) saved->write(model_bytes(model));
        const Label desired = desired_ ? static_cast<Label>(*desired_) : model.classes.back();
        if (!set.classes.empty() && distinct(set.classes) != distinct(model.classes))
            session.say(concat("the model numbers its classes ", joined(model.classes), " where the folder has ",
                               joined(distinct(set.classes)), "; the model's numbers are used here"));
        const GcnClassifier classifier(model, desired);

        std::vector<Label> known = model.node_labels;
        if (learned)
            std::erase_if(known, [&](Label label) { return std::ranges::count(learned->node_labels, label) == 0; });
        keep_known(session, set.graphs, known);
        if (drawn_ > 0) require_drawable(classifier);
        configure(session);
        const auto search = [&](const auto& distance) {
            return examples_ ? explain_by_examples(graphs_, classifier, options_, distance)
                             : explain(graphs_, classifier, options_, distance);
        };
        const Explanation result = learned ? search(*learned) : search(EditDistance());
        file.write(explanation_json(result, ids_, options_.budget));
        if (plot != nullptr) plot->write(summary_svg(result, options_.budget, names));
        if (plot_recourse != nullptr) plot_recourse->write(draw_recourse(result, names));
        tell(session, result, desired);
    }

private:
    /// The first name given to a number counts, since a TU set's readme goes on to name edges and classes.
    [[nodiscard]] LabelNames read_names(Session& session) const {
        if (label_names_.empty()) return {};
        const Source source = session.input(label_names_);
        const detail::Table table(source, {.header = false});
        LabelNames names;
        for (auto rows = table.rows(); rows.next();) {
            const double label = detail::to_number(rows[0]).value_or(NAN);
            if (label != std::round(label) || std::abs(label) > 2e9 || rows.size() < 2) continue;
            std::string name(rows[rows.size() - 1]);
            for (Index j = rows.size() - 2; j > 0 && table.dialect().delimiter == ' '; --j)
                name = concat(rows[j], ' ', name);
            names.try_emplace(static_cast<Label>(label), name);
        }
        if (names.empty()) source.fail("names no label; each row needs a node label's number, and then its name");
        return names;
    }

    static GcnModel<float> train(Session& session, const GraphSet& set) {
        require(!set.classes.empty(),
                "the folder has no NAME_graph_labels.txt to train on; give a classifier with --model");
        GcnTraining training = train_gcn(set, {.seed = session.seed, .progress = session.progress()});
        if (!std::isnan(training.test_accuracy)) {
            session.say(
                concat("trained a classifier, whose accuracy on held-out graphs is ", brief(training.test_accuracy)));
            session.summary.set("test_accuracy", training.test_accuracy);
        }
        return std::move(training.model);
    }

    void keep_known(Session& session, const std::vector<LabelledGraph>& all, const std::vector<Label>& known) {
        std::string example;
        for (Index g = 0; g < std::ssize(all); ++g) {
            const auto unknown = std::ranges::find_if(
                all[g].labels(), [&](Label label) { return std::ranges::count(known, label) == 0; });
            if (unknown == all[g].labels().end()) {
                graphs_.push_back(all[g]);
                ids_.push_back(g + 1);
            } else if (example.empty()) {
                example = concat("a node label that the model does not know, such as ", *unknown, " in graph ", g + 1);
            }
        }
        require(!graphs_.empty(), "every graph has ", example);
        if (!example.empty())
            session.say(
                concat("left out ", counted(std::ssize(all) - std::ssize(graphs_), "graph"), " with ", example));
        session.summary.set("graphs", std::ssize(graphs_));
        session.summary.set("left_out", std::ssize(all) - std::ssize(graphs_));
    }

    void require_drawable(const GcnClassifier& classifier) const {
        const auto found = std::ranges::find(ids_, drawn_);
        require(found != ids_.end(), "there is no graph ", drawn_, " to draw, or it was left out");
        require(classifier(graphs_[found - ids_.begin()]) < 0.5, "graph ", drawn_,
                " has the desired class, and needs no recourse");
    }

    void configure(Session& session) {
        const auto kept = [&](std::string_view part) { return std::ranges::count(without_, part) == 0; };
        options_.walk = {.reinforcement = kept("reinforcement"),
                         .importance = kept("importance"),
                         .dynamic_teleport = kept("dynamic-teleport")};
        if (steps_) options_.walk.steps = static_cast<Index>(*steps_);
        if (rounds_) options_.rounds = static_cast<int>(*rounds_);
        if (valence_) options_.allow_move = ValenceRule(graphs_);
        options_.seed = session.seed;
        options_.threads = session.threads;
        options_.progress = session.progress();
    }

    [[nodiscard]] std::string draw_recourse(const Explanation& result, const LabelNames& names) const {
        if (result.recourse.empty()) return summary_svg(result, options_.budget);
        const Recourse& chosen = *std::ranges::min_element(result.recourse, {}, [&](const Recourse& each) {
            return std::pair(ids_[each.graph] != drawn_, each.distance);
        });
        return recourse_svg(graphs_[chosen.graph], chosen, names, concat("Graph ", ids_[chosen.graph]));
    }

    void tell(Session& session, const Explanation& result, Label desired) const {
        session.summary.set("inputs", std::ssize(result.inputs));
        session.summary.set("size", std::ssize(result.counterfactuals));
        session.summary.set("coverage", result.coverage);
        session.summary.set("median_cost", result.median_cost);
        if (result.recourse.empty()) {
            session.say(concat(result.inputs.empty()
                                   ? "there is nothing to explain: the classifier gives every graph the class "
                                   : "found no graph that the classifier gives the class ",
                               desired));
            return;
        }
        session.say(
            concat("a summary of ", counted(std::ssize(result.counterfactuals), "graph"), " of class ", desired,
                   " covers ", brief(100 * result.coverage), "% of ", counted(std::ssize(result.inputs), "input"),
                   "; the median distance is ", brief(result.median_cost),
                   std::ssize(result.counterfactuals) < options_.size ? "; the search found no more that help" : ""));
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
    std::optional<double> desired_;
    std::optional<double> steps_;
    std::optional<double> rounds_;
    Index drawn_ = 0;
    bool valence_ = false;
    bool examples_ = false;
    ExplainOptions options_;
    std::vector<LabelledGraph> graphs_;
    std::vector<Index> ids_;
};

}  // namespace

std::unique_ptr<Command> explain_command() { return std::make_unique<Explain>(); }

}  // namespace cli
