/// The commands that describe, split and generate graphs.
#include <meander/eval/split.hpp>
#include <meander/graph/generate.hpp>
#include <meander/graph/statistics.hpp>
#include <meander/io/edge_list.hpp>
#include <meander/io/results.hpp>

#include "inputs.hpp"

namespace cli {
namespace {

using namespace meander;

class Info : public GraphCommand {
public:
    Arguments arguments() override { return edges.arguments(); }

    void run(Session& session) override {
        const Graph graph = edges.read(session, {.edge_types = true, .node_types = true, .timestamps = true});
        if (graph.has_edge_types()) session.print({{"edge_types", graph.records()->types.names.size()}}, true);
        if (graph.node_types() != nullptr) session.print({{"node_types", graph.node_types()->names.size()}}, true);
        if (graph.has_timestamps()) {
            const auto [first, last] = std::ranges::minmax(graph.records()->timestamps);
            session.print({{"first_timestamp", first}, {"last_timestamp", last}}, true);
        }
        const GraphStatistics found = statistics(graph);
        session.print({{"nodes", graph.size()},
                       {"edges", graph.edge_count()},
                       {"self_loops", graph.self_loop_count()},
                       {"negative_edges", found.negative_edges},
                       {"total_weight", found.total_weight},
                       {"largest_degree", found.largest_degree},
                       {"isolated_nodes", found.isolated_nodes},
                       {"components", found.components},
                       {"largest_component", found.largest_component}},
                      true);
    }
};

class Split : public GraphCommand {
public:
    Arguments arguments() override {
        return Arguments{{"-o,--output", folder_, "Required: a folder for train.txt, test.txt and valid.txt"}} +
               flags_of(options_.declared()) + edges.arguments();
    }

    void run(Session& session) override {
        session.need("--output");
        const std::filesystem::path folder = folder_;
        if (std::error_code error; !create_directories(folder, error) && error)
            throw FileError(concat("cannot make the folder ", folder_, ": ", error.message()));
        // Left beside a new split, it would overlap the training edges.
        if (options_.valid == 0 && exists(folder / "valid.txt"))
            throw InvalidInput(folder_ + " holds the valid.txt of another split; remove it, or give --valid");
        OutputFile& train = session.output(folder / "train.txt");
        OutputFile& test = session.output(folder / "test.txt");
        OutputFile* const valid = options_.valid > 0 ? &session.output(folder / "valid.txt") : nullptr;
        const Graph graph = edges.read(session);
        options_.seed = session.seed;
        options_.threads = session.threads;
        const EdgeSplit split = split_edges(graph, options_);

        Workspace workspace(session.threads);
        write_edge_list(train, split.train, true, workspace);
        for (const auto& [file, part] : {std::pair{&test, &split.test}, {valid, &split.valid}}) {
            if (file != nullptr)
                write_edge_list(*file, Graph(graph.names(), {part, 1}, graph.direction(), workspace), false, workspace);
        }
        const Facts sizes{
            {"train", split.train.edge_count()}, {"valid", split.valid.size()}, {"test", split.test.size()}};
        session.report("edges: " + listed(sizes), sizes);
    }

private:
    std::string folder_;
    SplitOptions options_;
};

class Generate : public Command {
public:
    Arguments arguments() override {
        return Arguments{{"KIND", family_, "The family of graphs"},
                         {"-o,--output", output_, "The graph: .txt, .tsv, .csv, .graphml or .gexf"},
                         {"--labels", labels_,
                          "Also write each node's group (blocks, lfr, polarized, ring-of-cliques, karate)"}} +
               flags_of(options_.declared());
    }

    void run(Session& session) override {
        const std::string ending = extension_of(output_);
        const bool edge_list = holds_table(output_) || ending == ".edges" || ending == ".edgelist" || ending == ".el";
        OutputFile& file =
            session.output(output_, edge_list || holds_graph(output_), ".txt, .tsv or .csv, or .graphml or .gexf");
        OutputFile* const labels = labels_.empty() ? nullptr : &session.table_output(labels_);

        options_.seed = session.seed;
        options_.threads = session.threads;
        const auto [graph, groups] = generate(*family_, options_);
        if (labels != nullptr && groups.empty())
            throw UsageError(concat("a ", name_of(*family_), " graph has no groups for --labels"));
        Workspace workspace(session.threads);
        edge_list ? write_edge_list(file, graph, true, workspace) : write_results(file, graph, {}, {}, workspace);
        if (labels != nullptr) write_results(*labels, graph, {{{"label", groups}}}, {}, workspace);
        session.report(concat("generated ", graph.size(), " nodes and ", graph.edge_count(), " edges"),
                       {{"nodes", graph.size()}, {"edges", graph.edge_count()}});
    }

private:
    std::optional<GraphFamily> family_;
    std::string output_ = "-";
    std::string labels_;

    GenerateOptions options_;
};

}  // namespace

void add_graph_commands(Commands& commands) {
    commands.push_back({"split", "Hold out edges for testing", std::make_unique<Split>()});
    commands.push_back({"info", "Describe a graph", std::make_unique<Info>()});
    commands.push_back({"generate", "Write a generated graph", std::make_unique<Generate>()});
}

}  // namespace cli
