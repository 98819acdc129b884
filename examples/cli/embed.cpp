#include <meander/embed/choose_time.hpp>
#include <meander/embed/layout.hpp>
#include <meander/graph/transform.hpp>
#include <meander/io/svg.hpp>
#include <meander/io/vectors.hpp>

#include "embed_recipe.hpp"
#include "inputs.hpp"

namespace cli {
namespace {

using namespace meander;

/// The largest classes get a colour each, and the other nodes are grey.
Chart picture(const std::vector<PlacedNode>& placed, const NodeNames& names, const std::optional<Labels>& labels) {
    Chart chart{.title =
                    concat(placed.size(), " of ", names.size(), " nodes, each placed near its nearest neighbours")};
    const std::vector<Node> groups = labels ? labels->groups() : std::vector<Node>(names.size(), -1);
    std::vector<Series> classes(labels ? labels->classes.size() : 0, {.name = "", .dots = true});
    Series rest{.name = labels ? "other" : "", .dots = true, .muted = labels.has_value()};
    for (const auto& [node, x, y] : placed) {
        Series& series = groups[node] < 0 ? rest : classes[groups[node]];
        if (labels && groups[node] >= 0) series.name = labels->classes[groups[node]];
        series.points.push_back({.x = x, .y = y, .name = names[node]});
    }
    std::erase_if(classes, [](const Series& series) { return series.points.empty(); });
    std::sort(classes.begin(), classes.end(), [](const Series& a, const Series& b) {
        return std::pair(a.points.size(), b.name) > std::pair(b.points.size(), a.name);
    });
    for (; classes.size() > chart_colors; classes.pop_back()) {
        rest.points.insert(rest.points.end(), classes.back().points.begin(), classes.back().points.end());
    }
    if (!rest.points.empty()) chart.series.push_back(rest);
    chart.series.insert(chart.series.end(), classes.begin(), classes.end());
    return chart;
}

class Embed : public GraphCommand {
public:
    Arguments arguments() override {
        const Arguments own{
            {"-o,--output", &output_, "One vector per node: .tsv, .csv, .npy, or word2vec's .txt or .emb"},
            {"--choose-time", &choose_time_, "Try several times, on held-out --labels or else edges"},
            {"--start", &start_, "An earlier embedding, to start from and to agree with in sign"},
            {"--plot", &plot_, "Draw the embedding in two dimensions, as SVG"},
            {"--labels", &labels_, "Labels, to colour the plot and to choose the time"},
            label_column_argument(label_column_)};
        return with_graph(own + recipe_.arguments());
    }

    void run(Session& session) override {
        if (choose_time_ && recipe_.time) throw UsageError("--choose-time and --time contradict each other");
        const bool npy = vector_format(output_) == VectorFormat::npy;
        OutputFile* const names = npy ? &session.output(names_path(output_)) : nullptr;
        OutputFile* const plot = session.plot_output(plot_);
        // An embedding may be refreshed in place, so the earlier one is read before it counts as an output.
        const std::optional<Vectors> start =
            start_.empty() ? std::nullopt : std::optional(read_vectors(session, start_));
        OutputFile& file = session.output(output_);
        const Graph graph = edges.read(session);
        require_writable_names(output_, graph.names());
        const std::optional<Labels> labels =
            labels_.empty() ? std::nullopt : std::optional(read_labels(session, labels_, graph.names(), label_column_));
        recipe_.settle(graph, session);
        if (choose_time_) choose(graph, labels, session);
        if (start) start_from(*start, graph);

        Embedding<float> embedding = recipe_.run(graph, session);
        describe(embedding, session);
        Workspace workspace(session.threads);
        if (graph.directed()) {
            Matrix<float> both(graph.size(), recipe_.dimensions);
            both << embedding.vectors, embedding.targets;
            embedding.vectors.swap(both);
        }
        write_vectors<float>(file, names, graph.names(), embedding.vectors, workspace);
        if (plot != nullptr) {
            plot->write(to_svg(picture(layout(embedding.vectors, {.seed = session.seed, .threads = session.threads}),
                                       graph.names(), labels)));
        }
    }

private:
    void choose(const Graph& graph, const std::optional<Labels>& labels, Session& session) {
        EmbedRecipe trial = recipe_;
        trial.keep_negative_values = !labels;
        const auto embed_at = [&](const Graph& visible, int time) {
            trial.time = time;
            return trial.run(visible, session);
        };
        const ChooseTimeOptions options{.seed = session.seed, .threads = session.threads};
        const TimeChoice choice =
            labels ? choose_time(graph, *labels, embed_at, options) : choose_time(graph, embed_at, options);
        std::string line =
            concat("chose the time ", choice.time, " by held-out ", labels ? "Micro-F1" : "average precision");
        for (std::size_t k = 0; k < choice.scores.size(); ++k)
            line += concat(k == 0 ? ": " : ", ", brief(choice.scores[k]), " at ", options.candidates[k]);
        session.say(line);
        recipe_.time = choice.time;
    }

    void start_from(const Vectors& start, const Graph& graph) {
        if (recipe_.algorithm != "factorization") throw UsageError("--start is for factorization");
        require(start.rows.cols() == recipe_.dimensions, start_, " has ", start.rows.cols(),
                " dimensions, but --dim is ", recipe_.dimensions);
        require(std::any_of(start.names.begin(), start.names.end(),
                            [&](const auto& name) { return graph.names().find(name); }),
                start_, " has none of the graph's nodes");
        recipe_.start = rows_by_name(start.rows, start.names, graph.names())
                            .rightCols(graph.directed() ? recipe_.dimensions / 2 : recipe_.dimensions);
    }

    void describe(const Embedding<float>& embedding, Session& session) const {
        if (embedding.vectors.isZero(0)) {
            session.say(
                "every vector is zero: the similarity has no positive eigenvalue, as in a clique, or in a star at an "
                "odd --time");
        }
        const bool sketched = embedding.method == EmbedMethod::sketch;
        if (sketched) session.say("exact pmi would not fit in --memory, so it was sketched");
        session.summary.set("method", sketched                                 ? "sketch"
                                      : embedding.method == EmbedMethod::exact ? "exact"
                                                                               : "sampling");
        session.summary.set("time", recipe_.time.value_or(0));
        session.summary.set("scale", embedding.scale);
        if (embedding.method == EmbedMethod::exact) session.summary.set("residual", embedding.residual);
        session.summary.set("values", std::vector<double>(embedding.values.begin(), embedding.values.end()));
    }

    std::string output_ = "-";
    std::string plot_;
    std::string labels_;
    std::string label_column_;
    std::string start_;
    bool choose_time_ = false;
    EmbedRecipe recipe_;
};

}  // namespace

std::unique_ptr<Command> embed_command() { return std::make_unique<Embed>(); }

}  // namespace cli
