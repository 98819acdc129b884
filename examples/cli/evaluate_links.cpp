#include <meander/eval/links.hpp>
#include <meander/eval/split.hpp>
#include <meander/graph/transform.hpp>
#include <meander/io/svg.hpp>

#include "inputs.hpp"
#include "link_recipe.hpp"

namespace cli {
namespace {

using namespace meander;

std::string table_row(std::string name, const std::vector<std::string>& cells) {
    name.resize(22, ' ');
    for (const std::string& cell : cells) name += std::string(16 - std::min<std::size_t>(cell.size(), 15), ' ') + cell;
    return name;
}

Series precision_curve(const std::string& name, const LinkMetrics& metrics) {
    Series curve{.name = name};
    for (Index k = std::min<Index>(10, metrics.positives()); k <= 2 * metrics.positives(); k += 1 + k / 12) {
        curve.points.push_back({.x = static_cast<double>(k), .y = metrics.precision_at(k)});
    }
    return curve;
}

class EvaluateLinks : public GraphCommand {
public:
    Arguments arguments() override {
        const Arguments own{
            {"--test", &test_, "Held-out edges. Without them, a tenth of EDGES is held out"},
            {"--valid", &valid_, "Validation edges, which are then no negatives"},
            {"--method", &methods_, "May be repeated. By default, all that suit the input", LinkRecipe::methods()},
            {.name = "--hits", .target = &hits_, .help = "The k of hits@k", .least = 1},
            {.name = "--sources",
             .target = &sources_,
             .help = "Estimate from the pairs of this many nodes: 4096 beyond 50,000 nodes",
             .least = 1},
            {"--plot", &plot_, "Draw precision against k, as SVG"}};
        return with_graph(own + recipe_.arguments());
    }

    void run(Session& session) override {
        if (test_.empty() && recipe_.has_model())
            throw UsageError(
                "a --model has seen the edges that it was trained on, so it needs a --test that it has not");
        if (test_.empty() && !valid_.empty()) throw UsageError("--valid needs --test");
        OutputFile* const plot = session.plot_output(plot_);
        const EdgeSplit split = read_split(session);
        const Graph& train = split.train;
        if (sources_ == 0) sources_ = train.size() > most_nodes_for_all_pairs ? 4096 : train.size();
        if (sources_ < train.size()) session.say(concat("estimating from the pairs of ", sources_, " random nodes"));
        const LinkEvaluationOptions options{.ignored = split.valid.pairs,
                                            .most_sources = sources_,
                                            .seed = session.seed,
                                            .threads = session.threads,
                                            .progress = session.progress()};

        Chart chart{
            .title = "Held-out edges among the k best pairs", .x_label = "k", .y_label = "precision", .log_x = true};
        if (methods_.empty()) methods_ = recipe_.suitable(train);
        recipe_.require_use(methods_, session);
        for (const std::string& method : methods_) {
            const std::vector<LinkPredictor> predictors = recipe_.build(method, train, split.valid.pairs, session);
            for (std::size_t k = 0; k < predictors.size(); ++k) {
                const std::vector<NodePair> held_out = edges_of_sign(split.test, k == 0 ? 1 : -1);
                if (held_out.empty()) continue;
                const std::string name =
                    predictors.size() == 1 ? method : method + (k == 0 ? ", positive" : ", negative");
                const LinkMetrics metrics = evaluate_links(predictors[k].scores(), train, held_out, options);
                show(name, metrics, chart.series.size(), session);
                chart.series.push_back(precision_curve(name, metrics));
            }
        }
        require(!chart.series.empty(), "no held-out edge has a sign that these methods predict");
        if (plot != nullptr) plot->write(to_svg(chart));
    }

private:
    EdgeSplit read_split(Session& session) {
        const Graph graph = edges.read(session);
        if (test_.empty()) return split_edges(recipe_.prepare(graph, session), {.seed = session.seed});
        const Graph test = edges.read_also(session, test_);
        const Graph valid = valid_.empty() ? Graph() : edges.read_also(session, valid_);
        require(merged_names(graph.names(), test.names()).size() < graph.size() + test.size(), test_,
                " has none of the graph's nodes");
        const Graph train = recipe_.prepare(
            with_names(graph, merged_names(merged_names(graph.names(), test.names()), valid.names())), session);
        return {.train = train, .valid = edges_among(valid, train.names()), .test = edges_among(test, train.names())};
    }

    void show(const std::string& name, const LinkMetrics& metrics, std::size_t row, Session& session) const {
        if (row == 0) session.print(table_row("method", {"AP", "AUC", "precision@100%", concat("hits@", hits_)}));
        std::vector<std::string> cells;
        session.summary.set(concat("methods/", row, "/name"), name);
        for (const auto& [key, value] : {std::pair{"average_precision", metrics.average_precision},
                                         {"auc", metrics.auc},
                                         {"precision", metrics.precision_at_share()},
                                         {"hits", metrics.hits_at(hits_)}}) {
            session.summary.set(concat("methods/", row, '/', key), value);
            cells.push_back(brief(value));
        }
        session.print(table_row(name, cells));
    }

    std::string test_;
    std::string valid_;
    std::string plot_;
    std::vector<std::string> methods_;
    Index hits_ = 1000;
    Index sources_ = 0;
    LinkRecipe recipe_;
};

}  // namespace

std::unique_ptr<Command> evaluate_links_command() { return std::make_unique<EvaluateLinks>(); }

}  // namespace cli
