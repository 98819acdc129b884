/// The two commands that write ranked pairs.
#include <meander/io/results.hpp>

#include "inputs.hpp"
#include "link_recipe.hpp"

namespace cli {
namespace {

using namespace meander;

void write_ranked(Session& session, OutputFile& file, const NodeNames& names, const std::vector<ScoredPair>& pairs,
                  std::span<const std::string> shown, const PairHeader& columns) {
    Workspace workspace(session.threads);
    write_pairs(file, names, pairs, shown, columns, workspace);
    session.summary.set("pairs", std::ssize(pairs));
}

class Predict : public GraphCommand {
public:
    Arguments arguments() override {
        const Arguments own{{"-o,--output", &output_, "source, target and score, best first: .tsv or .csv"},
                            {.name = "--top", .target = &request_.top, .help = "How many links", .least = 1},
                            {"--method", &method_, "By default, the best for the input", LinkRecipe::methods()},
                            {"--negative", &negative_, "Predict conflicts in a signed graph"},
                            {"--node", &nodes_, "Only links from this node; may be repeated"},
                            {"--per-node", &request_.per_node, "--top links for each node"}};
        return with_named_graph(own + recipe_.arguments());
    }

    void run(Session& session) override {
        if (negative_ && !method_.empty() && method_ != "pole") throw UsageError("--negative needs --method pole");
        OutputFile& file = session.table_output(output_);
        const Graph graph = recipe_.prepare(edges.read(session), session);
        require(!negative_ || graph.negative_edge(),
                "--negative needs a graph with negative edges, and this one has none");
        const std::vector<std::string> shown = edges.display.read(session, graph.names());
        request_.nodes = find_nodes(nodes_, graph.names(), shown);
        request_.threads = session.threads;
        request_.progress = session.progress();
        if (method_.empty()) {
            method_ = recipe_.suitable(graph).front();
            session.say("the method is " + method_);
        }
        recipe_.require_use({method_}, session);
        session.summary.set("method", method_);
        const LinkPredictor predictor = recipe_.build(method_, graph, {}, session).at(negative_ ? 1 : 0);
        const std::vector<ScoredPair> links = predictor.top(request_);
        if (std::ssize(links) < request_.top)
            session.say(concat(method_, " has a score for only ", counted(std::ssize(links), "unconnected pair")));
        write_ranked(session, file, graph.names(), links, shown, link_header);
    }

private:
    std::string output_ = "-";
    std::string method_;
    std::vector<std::string> nodes_;
    bool negative_ = false;
    RankOptions request_;
    LinkRecipe recipe_;
};

class Neighbors : public Command {
public:
    Arguments arguments() override {
        return Arguments{{"EMBEDDING", &path_, "A file that embed wrote"},
                         {"-o,--output", &output_, "node, neighbor and cosine: .tsv or .csv"},
                         {.name = "--top", .target = &top_, .help = "Neighbours for each node", .least = 1},
                         {"--node", &nodes_, "Only for this node; may be repeated"}} +
               display_.arguments();
    }

    void run(Session& session) override {
        OutputFile& file = session.table_output(output_);
        Vectors embedding = read_vectors(session, path_);
        const std::vector<std::string> shown = display_.read(session, embedding.names);
        const NeighborOptions options{.top = top_,
                                      .nodes = find_nodes(nodes_, embedding.names, shown),
                                      .threads = session.threads,
                                      .progress = session.progress()};
        write_ranked(session, file, embedding.names, nearest_neighbors(std::move(embedding.vectors), options), shown,
                     {"node", "neighbor", "cosine"});
    }

private:
    std::string path_;
    std::string output_ = "-";
    DisplayNames display_;
    Index top_ = NeighborOptions().top;
    std::vector<std::string> nodes_;
};

}  // namespace

std::unique_ptr<Command> predict_command() { return std::make_unique<Predict>(); }
std::unique_ptr<Command> neighbors_command() { return std::make_unique<Neighbors>(); }

}  // namespace cli
