/// The commands that make and use embeddings.
#include <meander/embed/extend.hpp>
#include <meander/embed/model_file.hpp>
#include <meander/embed/pictures.hpp>
#include <meander/embed/recipe.hpp>
#include <meander/eval/classification.hpp>
#include <meander/eval/clustering.hpp>
#include <meander/io/results.hpp>
#include <meander/io/vectors.hpp>

#include "inputs.hpp"

namespace cli {
namespace {

using namespace meander;

class Embed : public GraphCommand {
public:
    Arguments arguments() override {
        return Arguments{{"-o,--output", output_,
                          "One vector per node: .tsv, .csv, .npy, word2vec's .txt or .emb, or .graphml or .gexf"},
                         {"--extend", extend_, "An earlier embedding: keep its rows, and add one for each new node"},
                         {"--plot", plot_, "Draw the embedding in two dimensions, as SVG"}} +
               recipe_arguments() + labels_.arguments("Labels, to colour the plot and to choose the time") +
               with_names();
    }

    void run(Session& session) override {
        if (!recipe_.choose_time && plot_.empty()) session.refuse({"--labels"}, "without --plot or --choose-time");
        if (!extend_.empty()) session.refuse_all(recipe_arguments(), "with --extend");
        // An embedding may be refreshed in place, and is then read before it counts as an output.
        const std::string& earlier = extend_.empty() ? start_ : extend_;
        const bool in_place = !earlier.empty() && same_file(earlier, output_);
        Vectors old = in_place ? read_vectors(session, earlier) : Vectors();
        const bool as_graph = holds_graph(output_);
        const VectorFormat format = as_graph ? VectorFormat::table : vector_format(output_);
        if (plot_.empty() && format != VectorFormat::table)
            session.refuse({"--names"}, "on this format, without --plot");
        OutputFile* const names = format == VectorFormat::npy ? &session.output(names_path(output_)) : nullptr;
        OutputFile* const plot = session.plot_output(plot_);
        OutputFile& file = session.output(output_);
        if (!earlier.empty() && !in_place) old = read_vectors(session, earlier);

        const Graph graph = edges.read(session);
        const NodeNames nodes = extend_.empty() ? graph.names() : appended_names(old.names, graph.names());
        if (!as_graph) require_writable_names(output_, nodes);
        const std::vector<std::string> shown = edges.display.read(session, nodes);
        const Labels labels = labels_.read(session, nodes);
        if (recipe_.choose_time) recipe_.labels = labels;
        const Matrix<float> vectors =
            extend_.empty() ? embedded(graph, std::move(old), session) : extended(graph, old, session);

        const LayoutOptions drawing{.seed = session.seed, .threads = session.threads};
        const auto drawn = plot != nullptr || as_graph ? layout(vectors, drawing) : std::vector<PlacedNode>();
        if (plot != nullptr) plot->write(to_svg(embedding_chart(drawn, nodes, labels, shown)));
        Workspace workspace(session.threads);
        if (!as_graph) {
            write_vectors<float>(file, names, nodes, vectors, workspace, shown);
            return;
        }
        write_results(file, meander::with_names(graph, nodes, session.threads),
                      to_table(vectors, place_all(vectors, drawn, drawing)), shown, workspace);
    }

private:
    Arguments recipe_arguments() {
        return flags_of(recipe_.declared()) +
               Arguments{{"--start", start_, "An earlier embedding, which the new one should agree with"}};
    }

    Matrix<float> embedded(const Graph& graph, Vectors start, Session& session) {
        recipe_.start = std::move(start);
        auto [embedding, choices, trial] = embed_by(graph, session.prepare(recipe_));
        session.show(choices.declared(), true);
        if (trial) session.report("chose the time " + concat(trial->time), {{"time_scores", trial->scores}});
        if (graph.negative_edge() && choices.similarity && !recipe_.similarity)
            session.say("the graph has negative weights, so the similarity is pole");
        if (choices.sketch == true) session.say("exact pmi would not fit in --memory, so it was sketched");
        if (embedding.vectors.isZero(0))
            session.say(
                "every vector is zero: there are no edges, or no positive eigenvalue, as in a clique or in a star at "
                "an odd --time");
        session.report("", {{"method", std::string(name_of(embedding.method))},
                            {"scale", embedding.scale},
                            {"residual", embedding.residual},
                            {"values", std::vector<double>(embedding.values.begin(), embedding.values.end())}});
        return named_vectors(std::move(embedding)).vectors;
    }

    static Matrix<float> extended(const Graph& graph, const Vectors& old, Session& session) {
        ExtendedEmbedding<float> grown = extend(old, graph, session.threads);
        const Index added = grown.names.size() - old.names.size();
        const std::string lost = concat("; no path joins ", grown.unplaced, " to an old node, so they have zeros");
        session.report(concat("added ", counted(added, "node"), grown.unplaced > 0 ? lost : ""),
                       {{"new_nodes", added}, {"unplaced", grown.unplaced}});
        return std::move(grown.vectors);
    }

    std::string output_ = "-";
    std::string plot_;
    std::string start_;
    std::string extend_;
    LabelInput labels_;
    EmbedRecipe recipe_;
};

class Neighbors : public Command {
public:
    Arguments arguments() override {
        return Arguments{{"EMBEDDING", path_, "A file that embed wrote, or an index"},

                         {"--save-index", saved_, "Keep the index, as safetensors, to give in place of EMBEDDING"},
                         {"-o,--output", output_, "node, neighbor and cosine: .tsv or .csv"},

                         {"--node", nodes_, "Only for this node; may be repeated"}} +
               flags_of(options_.declared()) + display_.arguments();
    }

    void run(Session& session) override {
        OutputFile& file = session.table_output(output_);
        OutputFile* const saved = session.model_output(saved_);
        Source source = session.input(path_);
        const bool indexed = is_model_file(source) || extension_of(path_) == ".safetensors";
        NamedIndex kept = indexed ? parse_model<NamedIndex>(source) : NamedIndex();
        const Vectors read = indexed ? Vectors() : read_vectors(session, std::exchange(source, {}));
        if (!indexed) kept.names = read.names;
        const std::vector<std::string> shown = display_.read(session, kept.names);
        options_.nodes = find_nodes(nodes_, kept.names, shown);
        NeighborOptions options = session.prepare(options_);
        if (saved != nullptr && !indexed) {
            kept.index = NeighborIndex(read.vectors, options);
            options.recall = NeighborOptions().recall;
        }
        if (saved != nullptr) saved->write(model_bytes(kept));
        if (kept.index.size() == 0) options = resolved(options, kept.names.size());
        session.show(options.declared());
        if (options.exact != true) session.say("the search is approximate; --exact compares with every vector");
        write_ranked(session, file, kept.names,
                     kept.index.size() > 0 ? kept.index.neighbors(options) : nearest_neighbors(read.vectors, options),
                     shown, {{"node", "neighbor", "cosine"}});
    }

private:
    std::string path_;
    std::string output_ = "-";
    std::string saved_;
    NeighborOptions options_;
    std::vector<std::string> nodes_;
    DisplayNames display_;
};

class EvaluateEmbedding : public Command {
public:
    explicit EvaluateEmbedding(bool clusters) : clusters_(clusters) {}

    Arguments arguments() override {
        const Arguments own = flags_of(clusters_ ? kmeans_.declared() : classifier_.declared());
        return Arguments{{"EMBEDDING", path_, "A file that embed wrote"},
                         {"--normalize", normalize_, "Scale each vector to length 1 first"}} +
               labels_.arguments("Required: node label rows") + own;
    }

    void run(Session& session) override {
        session.need("--labels");
        auto [names, vectors] = read_vectors(session, path_);
        const Labels labels = labels_.read(session, names);
        Workspace workspace(1);
        if (normalize_) normalize_rows(view(vectors), workspace);
        if (clusters_) {
            const Agreement scores = evaluate_clustering(vectors, labels, session.prepare(kmeans_));
            session.print({{"nmi", scores.nmi}, {"ami", scores.ami}});
            return;
        }
        const F1Scores scores = evaluate_classification(vectors, labels, session.prepare(classifier_));
        session.print({{"micro_f1", scores.micro}, {"macro_f1", scores.macro}});
    }

private:
    bool clusters_;
    std::string path_;
    bool normalize_ = false;
    LabelInput labels_;
    ClassificationOptions classifier_;
    KMeansOptions kmeans_{.clusters = 0};
};

}  // namespace

void add_embedding_commands(Commands& commands) {
    commands.push_back({"embed", "Compute a vector for each node", std::make_unique<Embed>()});
    commands.push_back(
        {"neighbors", "Find each node's nearest neighbours in an embedding", std::make_unique<Neighbors>()});
    commands.push_back(
        {"evaluate nodes", "Classify nodes from an embedding", std::make_unique<EvaluateEmbedding>(false)});
    commands.push_back({"evaluate clusters", "Cluster an embedding, and compare with labels",
                        std::make_unique<EvaluateEmbedding>(true)});
}

}  // namespace cli
