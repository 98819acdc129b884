#include <meander/embed/embed.hpp>
#include <meander/io/vectors.hpp>

#include "graph_input.hpp"

namespace cli {
namespace {

using namespace meander;

class Embed : public GraphCommand {
public:
    Arguments arguments() override {
        return with_graph(
            {{"-o,--output", &output_, "One vector per node: .tsv, .csv, .npy, or word2vec's .txt or .emb"},
             {.name = "--dim", .target = &options_.dimensions, .help = "Numbers per node", .least = 1},
             {.name = "--time", .target = &options_.time, .help = "Walk length", .least = 1},
             {"--average", &options_.average, "Average over all lengths up to --time"}});
    }

    void run(Session& session) override {
        OutputFile& file = session.output(output_);
        OutputFile* const names =
            vector_format(output_) == VectorFormat::npy ? &session.output(names_path(output_)) : nullptr;
        const Graph graph = edges.read(session);
        require_writable_names(output_, graph.names());
        options_.seed = session.seed;
        options_.threads = session.threads;
        options_.progress = session.progress();
        const Embedding<float> embedding = embed(graph, options_);
        Workspace workspace(session.threads);
        write_vectors(file, names, graph.names(), view(embedding.vectors), workspace);
        session.summary.set("values", std::vector<double>(embedding.values.begin(), embedding.values.end()));
    }

private:
    std::string output_ = "-";
    EmbedOptions options_;
};

}  // namespace

std::unique_ptr<Command> embed_command() { return std::make_unique<Embed>(); }

}  // namespace cli
