/// The time for each edge as graphs grow, which is level where a task is linear. Writes scaling.svg.
#include <meander/anomaly/detect.hpp>
#include <meander/community/hierarchy.hpp>
#include <meander/embed/embed.hpp>
#include <meander/graph/block_model.hpp>
#include <meander/io/output_file.hpp>
#include <meander/io/svg.hpp>

#include "support.hpp"

namespace {

using namespace meander;

void growth(benchmark::State& state, const Graph& /*none*/) {
    Chart chart{.title = "Time for each edge, on block models with ten edges a node",
                .x_label = "edges",
                .y_label = "microseconds for each edge",
                .log_x = true,
                .series = {{"embed, 128 dimensions"}, {"communities"}, {"anomalies, 64 features"}}};
    bench::measure(state, 1, [&] {
        for (const Node nodes : {10'000, 30'000, 100'000, 300'000, 1'000'000}) {
            const Graph graph =
                block_model({.nodes = nodes, .edges = Index{10} * nodes, .blocks = bench::planted_blocks}).graph;
            const auto edges = static_cast<double>(graph.edge_count());
            const auto add = [&](Series& series, FunctionRef<void()> work) {
                series.points.push_back({edges, 1e6 * bench::best_seconds(1, work) / edges});
            };
            add(chart.series[0], [&] { benchmark::DoNotOptimize(embed(graph)); });
            add(chart.series[1],
                [&] { benchmark::DoNotOptimize(communities(graph, {.scales = NaturalScales::none})); });
            const Features features = Matrix<float>(Matrix<float>::Random(nodes, 64));
            add(chart.series[2], [&] { benchmark::DoNotOptimize(anomalies(graph, features)); });
        }
    });
    write_file("scaling.svg", to_svg(chart));
    for (const Series& series : chart.series)
        state.counters[series.name.substr(0, series.name.find(',')) + "_growth"] =
            series.points.back().y / series.points[2].y;
}

const bench::Suite scaling_suite([] { bench::add("scaling", {"none"}, growth); });

}  // namespace
