#include <meander/embed/factorize.hpp>
#include <meander/io/results.hpp>
#include <meander/io/svg.hpp>
#include <meander/similarity/polarization.hpp>
#include <meander/similarity/pole.hpp>

#include "inputs.hpp"
#include "prebuilt.hpp"

namespace cli {
namespace {

using namespace meander;

/// A histogram of the pairs' cosines.
Series distribution(const std::string& name, const std::vector<NodePair>& pairs, const DotProducts& cosine) {
    constexpr Index bins = 25;
    Series series{.name = name};
    for (Index bin = 0; bin < bins; ++bin) series.points.push_back({.x = static_cast<double>(2 * bin + 1) / bins - 1});
    for (const auto [u, v] : pairs) {
        series.points[std::clamp<Index>(static_cast<Index>((cosine(u, v) + 1) / 2 * bins), 0, bins - 1)].y +=
            1 / static_cast<double>(pairs.size());
    }
    return series;
}

Chart similarity_chart(const Graph& graph, Session& session) {
    const DotProducts cosine = cosine_similarity(factorize(pole(graph), {.dimensions = pole_dimensions,
                                                                         .seed = session.seed,
                                                                         .threads = session.threads,
                                                                         .progress = session.progress()})
                                                     .vectors);
    Random random(session.seed);
    std::vector<NodePair> absent;
    for (int draw = 0; draw < 100'000; ++draw) {
        const NodePair pair{random.below(static_cast<Node>(graph.size())),
                            random.below(static_cast<Node>(graph.size()))};
        if (pair.source != pair.target && graph.weight(pair.source, pair.target) == 0) absent.push_back(pair);
    }
    const EdgeList edges = graph.edges();
    Chart chart{
        .title = "Similarity of positive, negative and absent pairs",
        .x_label = "cosine of the POLE vectors",
        .y_label = "share of the pairs",
        .series = {distribution("absent", absent, cosine), distribution("positive", edges_of_sign(edges, 1), cosine),
                   distribution("negative", edges_of_sign(edges, -1), cosine)}};
    chart.series[0].muted = true;
    return chart;
}

class MeasurePolarization : public GraphCommand {
public:
    Arguments arguments() override {
        return with_named_graph(
            {{"-o,--output", &output_, "node and polarization: .tsv or .csv"},
             {.name = "--time", .target = &options_.time, .help = "Walk length", .least = 1e-9, .most = 10'000},
             {"--node", &nodes_, "Only this node; may be repeated"},
             {.name = "--sample",
              .target = &options_.sample,
              .help = "Only this many random nodes: 256 on a large graph",
              .least = 2},
             {"--all", &all_, "Every node, however long it takes"},
             {"--plot", &plot_, "Draw the similarity of positive, negative and absent pairs, as SVG"}});
    }

    void run(Session& session) override {
        if (!nodes_.empty()) session.refuse({"--sample", "--all"}, "with --node");
        if (all_) session.refuse({"--sample"}, "with --all");
        OutputFile& file = session.nodes_output(output_);
        OutputFile* const plot = session.plot_output(plot_);
        const Graph graph = edges.read(session);
        const std::vector<std::string> shown = edges.display.read(session, graph.names());
        options_.nodes = find_nodes(nodes_, graph.names(), shown);
        if (all_) options_.sample = std::max<Index>(graph.size(), 2);
        options_.seed = session.seed;
        options_.threads = session.threads;
        options_.progress = session.progress();
        const Polarization result = polarization(graph, options_);

        write_nodes(session, file, graph, {{{"polarization", result.values}}, result.nodes}, shown);
        if (plot != nullptr) plot->write(to_svg(similarity_chart(graph, session)));
        if (!nodes_.empty()) return;
        std::string line = "the graph's polarization is " + brief(result.mean);
        if (std::ssize(result.nodes) < graph.size()) {
            line += concat(" +- ", brief(result.margin), " (95%), from a sample of ", result.nodes.size(),
                           " nodes; --all measures every one");
        }
        session.say(line);
        session.summary.set("polarization", result.mean);
        session.summary.set("margin", result.margin);
        session.summary.set("measured_nodes", std::ssize(result.nodes));
    }

private:
    std::string output_ = "-";
    std::string plot_;
    std::vector<std::string> nodes_;
    bool all_ = false;
    PolarizationOptions options_;
};

}  // namespace

std::unique_ptr<Command> polarization_command() { return std::make_unique<MeasurePolarization>(); }

}  // namespace cli
