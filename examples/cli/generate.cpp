#include <meander/graph/planted.hpp>
#include <meander/graph/polarized.hpp>
#include <meander/io/edge_list.hpp>
#include <meander/io/results.hpp>

#include "session.hpp"

namespace cli {
namespace {

using namespace meander;

class Generate : public Command {
public:
    Arguments arguments() override {
        return {
            {"KIND",
             &kind_,
             "The family of graphs",
             {"blocks", "lfr", "polarized", "ring-of-cliques", "karate", "path", "cycle", "star", "complete",
              "bipartite", "grid"}},
            {"-o,--output", &output_, "The edge list: .txt, .tsv or .csv"},
            {"--labels", &labels_, "Also write each node's group (blocks, lfr, polarized, ring-of-cliques, karate)"},
            {.name = "--nodes",
             .target = &model_.nodes,
             .help = "Rounded down to fill a ring or a square grid",
             .least = 1},
            {.name = "--edges",
             .target = &edges_,
             .help = "Pairs to draw (blocks, lfr); ten for each node by default",
             .least = 0},
            {.name = "--blocks",
             .target = &model_.blocks,
             .help = "Groups or cliques, 10 by default; or factions, 2",
             .least = 1},
            {.name = "--mixing",
             .target = &model_.mixing,
             .help = "The share of edges that ignore the blocks",
             .least = 0,
             .most = 1},
            {.name = "--skew",
             .target = &model_.skew,
             .help = "0 for equal degrees, 0.7 for large hubs",
             .least = 0,
             .most = 0.99},
            {.name = "--noise",
             .target = &noise_,
             .help = "The share of edges with the wrong sign (polarized)",
             .least = 0,
             .most = 1}};
    }

    void run(Session& session) override {
        refuse_unused(session);
        const bool edge_list = holds_table(output_) || detail::among(extension_of(output_), " .edges .edgelist .el ");
        OutputFile& file =
            session.output(output_, edge_list || holds_graph(output_), ".txt, .tsv or .csv, or .graphml or .gexf");
        OutputFile* const labels = labels_.empty() ? nullptr : &session.table_output(labels_);
        model_.edges = edges_ ? static_cast<Index>(std::min(*edges_, 1e18)) : Index{10} * model_.nodes;
        if (model_.blocks == 0) model_.blocks = kind_ == "polarized" ? 2 : 10;
        model_.seed = session.seed;
        model_.threads = session.threads;
        const auto [graph, groups] = generate();
        if (labels != nullptr && groups.empty())
            throw UsageError(concat("a ", kind_, " graph has no groups for --labels"));

        Workspace workspace(session.threads);
        edge_list ? write_edge_list(file, graph, true, workspace) : write_results(file, graph, {}, {}, workspace);
        if (labels != nullptr) write_results(*labels, graph, {{{"label", groups}}}, {}, workspace);
        session.say(concat("generated ", graph.size(), " nodes and ", graph.edge_count(), " edges"));
        session.summary.set("nodes", graph.size());
        session.summary.set("edges", graph.edge_count());
    }

private:
    void refuse_unused(const Session& session) const {
        const auto only_for = [&](std::string_view kinds, std::initializer_list<std::string_view> options) {
            if (!detail::among(kind_, kinds)) session.refuse(options, concat("on a ", kind_, " graph"));
        };
        only_for(" blocks lfr polarized ", {"--edges", "--mixing"});
        only_for(" blocks polarized ring-of-cliques ", {"--blocks"});
        only_for(" blocks polarized ", {"--skew"});
        only_for(" polarized ", {"--noise"});
        if (kind_ == "karate") session.refuse({"--nodes"}, "on the karate club");
    }

    [[nodiscard]] PlantedGraph generate() const {
        const Node nodes = model_.nodes;
        if (kind_ == "blocks") return block_model(model_);
        if (kind_ == "lfr") {
            const double degree = 2 * static_cast<double>(model_.edges) / nodes;
            return lfr_graph({.nodes = nodes,
                              .mean_degree = degree,
                              .largest_degree = static_cast<Node>(std::min<double>(3 * degree, nodes)),
                              .largest_community = std::max(nodes / 5, 10),
                              .mixing = model_.mixing,
                              .seed = model_.seed});
        }
        if (kind_ == "polarized") return polarized_graph(model_, noise_);
        if (kind_ == "ring-of-cliques") return ring_of_cliques(model_.blocks, nodes / model_.blocks);
        if (kind_ == "karate") return karate_club();
        if (kind_ == "path") return {path_graph(nodes), {}};
        if (kind_ == "cycle") return {cycle_graph(nodes), {}};
        if (kind_ == "star") return {star_graph(nodes), {}};
        if (kind_ == "complete") return {complete_graph(nodes), {}};
        if (kind_ == "bipartite") return {complete_bipartite_graph(nodes / 2, nodes - nodes / 2), {}};
        const auto side = static_cast<Node>(std::sqrt(nodes));
        return {grid_graph(side, side), {}};
    }

    std::string kind_;
    std::string output_ = "-";
    std::string labels_;
    std::optional<double> edges_;
    double noise_ = 0.05;
    BlockModelOptions model_{.blocks = 0};
};

}  // namespace

std::unique_ptr<Command> generate_command() { return std::make_unique<Generate>(); }

}  // namespace cli
