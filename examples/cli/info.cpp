#include <algorithm>
#include <vector>

#include <meander/graph/components.hpp>

#include "inputs.hpp"

namespace cli {
namespace {

using namespace meander;

class Info : public GraphCommand {
public:
    Arguments arguments() override { return with_graph({}); }

    void run(Session& session) override {
        const Graph graph = edges.read(session);
        const EdgeList list = graph.edges();
        std::vector<Index> degrees(graph.size());
        for (const auto [u, v] : list.pairs) {
            ++degrees[u];
            if (u != v) ++degrees[v];
        }
        const Components components = connected_components(graph);
        const auto largest = [](const std::vector<Index>& counts) {
            return counts.empty() ? 0 : *std::max_element(counts.begin(), counts.end());
        };
        const auto print = [&](std::string name, const auto& value) {
            std::replace(name.begin(), name.end(), '_', ' ');
            name.resize(20, ' ');
            session.print(concat(name, value));
        };
        const auto show = [&](const std::string& name, auto value) {
            session.summary.set(name, value);
            print(name, value);
        };
        print("nodes", graph.size());
        print("edges", graph.edge_count());
        show("self_loops", graph.self_loop_count());
        show("negative_edges", std::count_if(list.weights.begin(), list.weights.end(), [](double w) { return w < 0; }));
        show("total_weight", std::accumulate(list.weights.begin(), list.weights.end(), 0.0));
        show("largest_degree", largest(degrees));
        show("isolated_nodes", std::count(degrees.begin(), degrees.end(), 0));
        show("components", components.count());
        show("largest_component", largest(components.sizes));
    }
};

}  // namespace

std::unique_ptr<Command> info_command() { return std::make_unique<Info>(); }

}  // namespace cli
