#include <meander/embed/choose_time.hpp>
#include <meander/embed/extend.hpp>
#include <meander/embed/layout.hpp>
#include <meander/graph/transform.hpp>
#include <meander/io/results.hpp>
#include <meander/io/svg.hpp>
#include <meander/io/vectors.hpp>

#include "embed_recipe.hpp"
#include "inputs.hpp"

namespace cli {
namespace {

using namespace meander;

/// The largest classes get a colour each, and the other nodes are grey.
Chart picture(const std::vector<PlacedNode>& placed, const NodeNames& names, const std::optional<Labels>& labels,
              std::span<const std::string> shown) {
    Chart chart{.title =
                    concat(placed.size(), " of ", names.size(), " nodes, each placed near its nearest neighbours")};
    const std::vector<Node> groups = labels ? labels->groups() : std::vector<Node>(names.size(), -1);
    std::vector<Series> classes(labels ? labels->classes.size() : 0, {.name = "", .dots = true});
    Series rest{.name = labels ? "other" : "", .dots = true, .muted = labels.has_value()};
    for (const auto& [node, x, y] : placed) {
        Series& series = groups[node] < 0 ? rest : classes[groups[node]];
        if (labels && groups[node] >= 0) series.name = labels->classes[groups[node]];
        series.points.push_back({.x = x,
                                 .y = y,
                                 .name = shown.empty() || shown[node].empty()
                                             ? names.unique(node)
                                             : concat(shown[node], " (", names.unique(node), ')')});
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

/// The vectors and the picture's coordinates, as attributes for a graph file.
NodeTable attributes(const Matrix<float>& vectors, const std::vector<PlacedNode>& places) {
    // Gephi and Cytoscape draw a node some ten units wide.
    constexpr float zoom = 100;
    NodeTable table;
    const auto add = [&](std::string name, FunctionRef<float(Index)> value) {
        std::vector<float> values(vectors.rows());
        for (Index u = 0; u < vectors.rows(); ++u) values[u] = value(u);
        table.columns.push_back({std::move(name), std::move(values)});
    };
    for (Index j = 0; j < vectors.cols(); ++j) add(concat('x', j), [&](Index u) { return vectors(u, j); });
    add("x", [&](Index u) { return zoom * places[u].x; });
    add("y", [&](Index u) { return zoom * places[u].y; });
    return table;
}

class Embed : public GraphCommand {
public:
    Arguments arguments() override {
        const Arguments own{
            {"-o,--output", &output_,
             "One vector per node: .tsv, .csv, .npy, word2vec's .txt or .emb, or .graphml or .gexf"},
            {"--choose-time", &choose_time_, "Try several times, on held-out --labels or else edges"},
            {"--start", &start_, "An earlier embedding, which the new one should agree with"},
            {"--extend", &extend_, "An earlier embedding: keep its rows, and add one for each new node"},
            {"--plot", &plot_, "Draw the embedding in two dimensions, as SVG"},
            {"--labels", &labels_, "Labels, to colour the plot and to choose the time"},
        };
        return with_named_graph(own + label_input_.arguments() + recipe_.arguments());
    }

    void run(Session& session) override {
        if (!extend_.empty()) {
            session.refuse({"--start", "--dim", "--similarity", "--algorithm", "--preset", "--time", "--choose-time",
                            "--average", "--continuous", "--p", "--q", "--floor", "--negatives", "--pairs", "--memory"},
                           "with --extend, which places new nodes among the old ones");
        }
        if (choose_time_ && recipe_.time) throw UsageError("--choose-time and --time contradict each other");
        if (!choose_time_ && plot_.empty()) session.refuse({"--labels"}, "without --plot or --choose-time");
        LabelInput::require_use(session);
        // An embedding may be refreshed in place, and is then read before it counts as an output.
        const std::string& earlier = extend_.empty() ? start_ : extend_;
        const bool in_place = !earlier.empty() && same_file(earlier, output_);
        Vectors old = in_place ? read_vectors(session, earlier) : Vectors();
        const bool as_graph = holds_graph(output_);
        const bool npy = !as_graph && vector_format(output_) == VectorFormat::npy;
        if (plot_.empty() && !as_graph && vector_format(output_) != VectorFormat::table)
            session.refuse({"--names"}, "on this format, without --plot");
        OutputFile* const names = npy ? &session.output(names_path(output_)) : nullptr;
        OutputFile* const plot = session.plot_output(plot_);
        OutputFile& file = session.output(output_);
        if (!earlier.empty() && !in_place) old = read_vectors(session, earlier);

        const Graph graph = edges.read(session);
        const NodeNames nodes = extend_.empty() ? graph.names() : appended_names(old.names, graph.names());
        if (!as_graph) require_writable_names(output_, nodes);
        const std::vector<std::string> shown = edges.display.read(session, nodes);
        const std::optional<Labels> labels =
            labels_.empty() ? std::nullopt : std::optional(label_input_.read(session, labels_, nodes));
        const Matrix<float> vectors =
            extend_.empty() ? embedded(graph, labels, old, session) : extended(graph, old, session);

        const LayoutOptions drawing{.seed = session.seed, .threads = session.threads};
        const std::vector<PlacedNode> drawn =
            plot != nullptr || as_graph ? layout(vectors, drawing) : std::vector<PlacedNode>();
        if (plot != nullptr) plot->write(to_svg(picture(drawn, nodes, labels, shown)));
        if (as_graph)
            return write_nodes(session, file, with_names(graph, nodes),
                               attributes(vectors, place_all(vectors, drawn, drawing)), shown);
        Workspace workspace(session.threads);
        write_vectors<float>(file, names, nodes, vectors, workspace, shown);
    }

private:
    Matrix<float> embedded(const Graph& graph, const std::optional<Labels>& labels, const Vectors& start,
                           Session& session) {
        recipe_.settle(graph, session);
        if (choose_time_) choose(graph, labels, session);
        if (!start_.empty()) start_from(start, graph);
        Embedding<float> embedding = recipe_.run(graph, session);
        describe(embedding, session);
        if (!graph.directed()) return std::move(embedding.vectors);
        Matrix<float> both(graph.size(), recipe_.dimensions);
        both << embedding.vectors, embedding.targets;
        return both;
    }

    static Matrix<float> extended(const Graph& graph, const Vectors& old, Session& session) {
        ExtendedEmbedding<float> grown = extend(old, graph, session.threads);
        const Index added = grown.names.size() - old.names.size();
        session.say(concat("added ", counted(added, "node"),
                           grown.unplaced > 0
                               ? concat("; no path joins ", grown.unplaced, " to an old node, so they have zeros")
                               : ""));
        session.summary.set("new_nodes", added);
        session.summary.set("unplaced", grown.unplaced);
        return std::move(grown.vectors);
    }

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
        if (recipe_.algorithm == "sampling") throw UsageError("--start is not for sampling");
        require(start.vectors.cols() == recipe_.dimensions, start_, " has ", start.vectors.cols(),
                " dimensions, but --dim is ", recipe_.dimensions);
        require(std::ranges::any_of(graph.names().in_order(),
                                    [&](Node u) { return start.names.match(graph.names(), u).has_value(); }),
                start_, " has none of the graph's nodes");
        recipe_.start = rows_by_name(start.vectors, start.names, graph.names())
                            .rightCols(graph.directed() ? recipe_.dimensions / 2 : recipe_.dimensions);
    }

    void describe(const Embedding<float>& embedding, Session& session) const {
        session.summary.set("scale", embedding.scale);
        session.summary.set("values", std::vector<double>(embedding.values.begin(), embedding.values.end()));
        if (embedding.method == EmbedMethod::multiscale) {
            session.summary.set("method", "multiscale");
            return session.summary.set("steps", Index{embedding.steps});
        }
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
        if (embedding.method == EmbedMethod::exact) session.summary.set("residual", embedding.residual);
    }

    std::string output_ = "-";
    std::string plot_;
    std::string labels_;
    LabelInput label_input_;
    std::string start_;
    std::string extend_;
    bool choose_time_ = false;
    EmbedRecipe recipe_;
};

}  // namespace

std::unique_ptr<Command> embed_command() { return std::make_unique<Embed>(); }

}  // namespace cli
