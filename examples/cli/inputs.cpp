#include "inputs.hpp"

#include <meander/graph/text.hpp>
#include <meander/io/documents.hpp>
#include <meander/io/features.hpp>
#include <meander/io/labels.hpp>
#include <meander/io/read_graph.hpp>
#include <meander/io/vectors.hpp>
#include <meander/walk/meta_path.hpp>

namespace cli {

using namespace meander;

Arguments GraphInput::arguments() {
    return {
        {"EDGES", &path_, "An edge list or a Matrix Market file, perhaps gzipped; - for standard input"},
        {"--directed", &directed_, "Rows are arcs from source to target"},
        {"--unweighted", &unweighted_, "Ignore the weights"},
        {"--weight-column", &weight_column_, "The column of weights, by name or from 1"},
        {"--delimiter", &delimiter_, "tab, space or one character, if it is detected wrongly"},
        {"--header", &header_, "The first row names the columns"},
        {"--no-header", &no_header_, "The first row is an edge"},
        {"--no-comments", &no_comments_, "Lines that start with # or % are edges"},
        {"--text", &text_, "EDGES is a corpus, with a document on each line: use its graph of documents and words"},
        {"--meta-path", &meta_path_,
         "EDGES relates nodes to things, such as papers to authors: join the nodes that share things"},
        {"--then", &then_, "With --meta-path: a relation from those things to others, to go on along; may be repeated"},
        {"--and", &also_, "With --meta-path: another relation from the same nodes; may be repeated"}};
}

GraphFile GraphInput::parse(Session& session, const std::string& path) const {
    if (header_ && no_header_) throw UsageError("--header and --no-header contradict each other");
    if (unweighted_ && !weight_column_.empty())
        throw UsageError("--unweighted and --weight-column contradict each other");
    ReadOptions options{.direction = directed_ || meta_path_ ? Direction::directed : Direction::undirected,
                        .unweighted = unweighted_,
                        .weight_column = weight_column_,
                        .table = {.comments = !no_comments_},
                        .threads = session.threads};
    if (header_ || no_header_) options.table.header = header_;
    if (delimiter_ == "tab" || delimiter_ == "\\t") {
        options.table.delimiter = '\t';
    } else if (delimiter_ == "space") {
        options.table.delimiter = ' ';
    } else if (delimiter_.size() == 1) {
        options.table.delimiter = delimiter_[0];
    } else if (!delimiter_.empty()) {
        throw UsageError(concat("--delimiter takes tab, space or one character, not '", delimiter_, "'"));
    }

    return parse_graph(session.input(path), options);
}

Graph GraphInput::read_also(Session& session, const std::string& path) const {
    GraphInput plain = *this;
    plain.meta_path_ = false;
    return plain.parse(session, path).graph;
}

Graph GraphInput::read_meta_paths(Session& session, std::string& layouts) const {
    const auto relation = [&](const std::string& path) {
        const GraphFile file = parse(session, path);
        layouts += concat("; ", path, " has ", file.graph.edge_count(), " pairs, ", file.layout);
        return file.graph;
    };
    std::vector<MetaPath> paths{{relation(path_)}};
    for (const std::string& path : then_) paths[0].push_back(relation(path));
    for (const std::string& path : also_) paths.push_back({relation(path)});
    return meta_path_graph(paths, {.seed = session.seed});
}

Graph GraphInput::read(Session& session) const { return read_any(session).graph; }

AttributedGraph GraphInput::read_with_features(Session& session, const std::string& path) const {
    const AttributedGraph data = read_any(session);
    return path.empty() ? data : read_features(session, path, data.graph);
}

AttributedGraph GraphInput::read_any(Session& session) const {
    if (!meta_path_ && !(then_.empty() && also_.empty())) throw UsageError("--then and --and need --meta-path");
    if ((text_ && meta_path_) || (directed_ && (text_ || meta_path_)))
        throw UsageError("--text, --meta-path and --directed exclude each other");
    AttributedGraph data;
    std::string how;
    if (text_) {
        const std::vector<std::string> documents = parse_documents(session.input(path_));
        data = text_graph(documents);
        how = concat(documents.size(), " documents, named by line from 0, and their words");
    } else if (meta_path_) {
        how = concat("along ", counted(1 + std::ssize(also_), "meta-path"));
        data.graph = read_meta_paths(session, how);
    } else {
        const GraphFile file = parse(session, path_);
        data.graph = file.graph;
        how = concat(file.layout, ", ", counted(file.merged_rows(), "repeated row"), " merged");
        if (file.zero_rows > 0) how += concat(", ", file.zero_rows, " of weight zero dropped");
        session.summary.set("merged_rows", file.merged_rows());
    }
    const Graph& graph = data.graph;
    session.say(concat("read ", counted(graph.size(), "node"), " and ",
                       counted(graph.edge_count(), directed_ ? "arc" : "edge"), ": ", how));
    session.summary.set("nodes", graph.size());
    session.summary.set("edges", graph.edge_count());
    session.summary.set("directed", graph.directed());
    session.summary.set("weighted", graph.weighted());
    return data;
}

Vectors read_vectors(Session& session, const std::string& path) {
    NamedVectors<float> read = parse_embedding(session.input(path));
    session.say(
        concat("read ", counted(read.vectors.rows(), "vector"), " of ", counted(read.vectors.cols(), "dimension")));
    return read;
}

AttributedGraph read_features(Session& session, const std::string& path, const Graph& graph) {
    AttributedGraph read = parse_features(session.input(path), graph);
    const Index added = read.graph.size() - graph.size();
    session.say(concat("read ", counted(read.features.width(), "feature"), " for ",
                       counted(read.features.size(), "node"),
                       added > 0 ? concat(", ", added, " of them without edges") : ""));
    return read;
}

Labels read_labels(Session& session, const std::string& path, const NodeNames& names, const std::string& column) {
    LabelFile file = parse_labels(session.input(path), names, {}, column);
    std::string line = concat("read labels for ", counted(std::ssize(file.labels.labelled_nodes()), "node"), " in ",
                              counted(file.labels.classes.size(), "class"));
    if (file.labels.multi_label()) line += ", some nodes with several";
    if (file.unmatched_rows > 0) line += concat("; no node matches ", counted(file.unmatched_rows, "row"));
    session.say(line);
    return std::move(file.labels);
}

std::vector<Node> find_nodes(const std::vector<std::string>& wanted, const NodeNames& names) {
    std::vector<Node> nodes(wanted.size());
    std::transform(wanted.begin(), wanted.end(), nodes.begin(),
                   [&](const std::string& name) { return names.at(name); });
    return nodes;
}

}  // namespace cli
