#include <meander/eval/split.hpp>
#include <meander/io/edge_list.hpp>

#include "inputs.hpp"

namespace cli {
namespace {

using namespace meander;

class Split : public GraphCommand {
public:
    Arguments arguments() override {
        return with_graph(
            {{.name = "-o,--output",
              .target = &folder_,
              .help = "A folder for train.txt, test.txt and valid.txt",
              .required = true},
             {.name = "--test",
              .target = &options_.test,
              .help = "The share of edges to test on",
              .least = 0,
              .most = 1},
             {.name = "--valid",
              .target = &options_.valid,
              .help = "The share of edges to validate on",
              .least = 0,
              .most = 1},
             {"--allow-disconnect", &disconnect_, "Hold out any edges, even those that hold a component together"}});
    }

    void run(Session& session) override {
        const std::filesystem::path folder = folder_;
        std::error_code error;
        create_directories(folder, error);
        if (error) throw FileError(concat("cannot make the folder ", folder_, ": ", error.message()));
        // Left beside a new split, it would overlap the training edges.
        require(options_.valid > 0 || !exists(folder / "valid.txt"), folder_,
                " holds the valid.txt of another split; remove it, or give --valid");
        OutputFile& train = session.output(folder / "train.txt");
        OutputFile& test = session.output(folder / "test.txt");
        OutputFile* const valid = options_.valid > 0 ? &session.output(folder / "valid.txt") : nullptr;
        const Graph graph = edges.read(session);
        options_.keep_connected = !disconnect_;
        options_.seed = session.seed;
        const EdgeSplit split = split_edges(graph, options_);

        Workspace workspace(session.threads);
        write_edge_list(train, split.train, true, workspace);
        write_edge_list(test, Graph(graph.names(), split.test, graph.direction()), false, workspace);
        if (valid != nullptr)
            write_edge_list(*valid, Graph(graph.names(), split.valid, graph.direction()), false, workspace);
        session.say(concat("kept ", split.train.edge_count(), " edges for training, ", split.valid.size(),
                           " for validation and ", split.test.size(), " for testing"));
        session.summary.set("train", split.train.edge_count());
        session.summary.set("valid", split.valid.size());
        session.summary.set("test", split.test.size());
    }

private:
    std::string folder_;
    SplitOptions options_;
    bool disconnect_ = false;
};

}  // namespace

std::unique_ptr<Command> split_command() { return std::make_unique<Split>(); }

}  // namespace cli
