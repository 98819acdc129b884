#include "inputs.hpp"

#include <meander/features/read_features.hpp>
#include <meander/graph/text.hpp>
#include <meander/io/display_names.hpp>
#include <meander/io/documents.hpp>
#include <meander/io/labels.hpp>
#include <meander/io/read_any_graph.hpp>
#include <meander/io/results.hpp>
#include <meander/io/vectors.hpp>
#include <meander/walk/meta_path.hpp>

namespace cli {

using namespace meander;

namespace {

Facts facts_of(const GraphLayout& layout) {
    Facts facts{{"format", std::string(name_of(layout.format))}};
    if (layout.sides) facts.insert(facts.end(), {{"sides/0", (*layout.sides)[0]}, {"sides/1", (*layout.sides)[1]}});
    if (layout.format != GraphFormat::edge_list) return facts;
    facts.insert(facts.end(), {{"header", !layout.header.empty()},
                               {"source_column", layout.source_column + 1},
                               {"target_column", layout.target_column + 1}});
    if (layout.weighted) facts.emplace_back("weight_column", layout.weight_column + 1);
    if (layout.type_column >= 0) facts.emplace_back("type_column", layout.type_column + 1);
    if (layout.timestamp_column >= 0) facts.emplace_back("timestamp_column", layout.timestamp_column + 1);
    return facts;
}

}  // namespace

Arguments DisplayNames::arguments() {
    return {{"--names", path_, "A table of the nodes' display names, to show beside their ids"},
            {"--name-column", column_, "Its column of names, by name or from 1, if there are several"}};
}

void DisplayNames::offer(NodeNames names, std::vector<std::string> shown) {
    offered_for_ = std::move(names);
    offered_ = std::move(shown);
}

std::vector<std::string> DisplayNames::read(Session& session, const NodeNames& names) const {
    if (!path_.empty()) return parse_display_names(session.input(path_), names, session.node_tables, column_);
    session.refuse({"--name-column"}, "without --names");
    std::vector<std::string> shown(offered_.empty() ? 0 : names.size());
    for (Index node = 0; node < std::ssize(shown); ++node) {
        if (const std::optional<Node> own = offered_for_.match(names, node)) shown[node] = offered_[*own];
    }
    return shown;
}

Arguments LabelInput::arguments(std::string purpose) {
    return {{"--labels", path_, std::move(purpose)},
            {"--label-column", column_, "The column of labels, by name or from 1, if there are several"},
            {"--missing", missing_, "A label that means no label, such as NA or -1; may be repeated"},
            {"--no-missing", "Every label is a class"}};
}

Labels LabelInput::read(Session& session, const NodeNames& names, const std::optional<std::string>& other) const {
    if (session.first_given({"--labels", "--test"}).empty())
        session.refuse({"--label-column", "--missing", "--no-missing"}, "without labels");
    const std::string path = other.value_or(path_);
    if (path.empty()) return {};
    TableOptions options = session.node_tables;
    if (!session.first_given({"--missing", "--no-missing"}).empty()) options.missing = missing_;
    LabelFile file = parse_labels(session.input(path), names, options, column_);
    std::string line = concat("read labels for ", counted(std::ssize(file.labels.labelled_nodes()), "node"), " in ",
                              counted(file.labels.classes.size(), "class"));
    if (!file.column.empty()) line += ", from the column " + file.column;
    if (file.labels.multi_label()) line += ", some nodes with several";
    if (file.unmatched_rows > 0) line += concat("; no node matches ", counted(file.unmatched_rows, "row"));
    session.say(line);
    return std::move(file.labels);
}

Arguments GraphInput::arguments() {
    return Arguments{{"EDGES", path_, "An edge list or another graph file, perhaps gzipped; - for standard input"},
                     {"--directed", "Rows are arcs from source to target"},
                     {"--undirected", "Ignore the directions that the file declares"}} +
           flags_of(options_.declared()) +
           Arguments{{"--node-types", node_types_, "A table of each node and its type"},
                     {"--text", text_,
                      "EDGES is a corpus, with a document on each line: use its graph of documents and words"},
                     {"--meta-path", meta_path_,
                      "EDGES relates nodes to things, such as papers to authors: join the nodes that share things"},
                     {"--then", then_,
                      "With --meta-path: a relation from those things to others, to go on along; may be repeated"},
                     {"--and", also_, "With --meta-path: another relation from the same nodes; may be repeated"}} +
           flags_of(text_options_.declared() + path_options_.declared());
}

GraphFile GraphInput::parse(Session& session, const std::string& path, bool relation) {
    ReadOptions options = options_;

    options.threads = session.threads;
    if (relation) std::tie(options.direction, options.bipartite) = std::pair(Direction::directed, false);

    if (path == "-" && path == path_ && !piped_) piped_ = session.input(path);
    return parse_any_graph(path == "-" && piped_ ? *piped_ : session.input(path), options);
}

Graph GraphInput::read_arcs(Session& session, const Graph& read) {
    if (read.directed() || session.given.contains("--undirected") || text_ || meta_path_) return read;
    options_.direction = Direction::directed;
    const Graph arcs = parse(session, path_).graph;
    options_.direction = Direction::undirected;
    return with_names(arcs, read.names(), session.threads);
}

void GraphInput::expect_ratings(Session& session) {
    session.refuse({"--no-bipartite", "--directed", "--weight-column", "--text", "--meta-path"}, "on users and items");
    options_.unweighted = true;
    options_.bipartite = true;
}

Graph GraphInput::read_also(Session& session, const std::string& path) {
    return path.empty() ? Graph() : parse(session, path).graph;
}

Graph GraphInput::read_meta_paths(Session& session, std::string& layouts) {
    const auto relation = [&](const std::string& path) {
        const GraphFile file = parse(session, path, true);
        layouts += concat("; ", path, " has ", file.graph.edge_count(), " pairs, ", file.layout.describe());
        return file.graph;
    };
    std::vector<MetaPath> paths{{relation(path_)}};
    for (const std::string& path : then_) paths[0].push_back(relation(path));
    for (const std::string& path : also_) paths.push_back({relation(path)});
    path_options_.seed = session.seed;
    path_options_.threads = session.threads;
    return meta_path_graph(paths, path_options_);
}

Graph GraphInput::read(Session& session, Uses uses) { return read_any(session, uses).graph; }

AttributedGraph GraphInput::read_with_features(Session& session, std::span<const std::string> paths) {
    const AttributedGraph data = read_any(session, {});
    return paths.empty() ? data : read_features(session, paths, data.graph);
}

AttributedGraph GraphInput::read_any(Session& session, Uses uses) {
    if (!meta_path_ && !(then_.empty() && also_.empty())) throw UsageError("--then and --and need --meta-path");
    if (text_ || meta_path_)
        session.refuse({"--directed", "--undirected", "--bipartite", "--no-bipartite"}, "with --text or --meta-path");
    if (text_) {
        session.refuse({"--meta-path"}, "with --text");
        session.refuse_all(flags_of(ReadOptions().declared()), "with --text");
    }
    if (!text_) session.refuse_all(flags_of(text_options_.declared()), "without --text");
    if (!meta_path_) session.refuse_all(flags_of(path_options_.declared()), "without --meta-path");
    if (session.given.contains("--undirected")) options_.direction = Direction::undirected;
    if (session.given.contains("--directed") && std::exchange(options_.direction, Direction::directed))
        throw UsageError("--directed and --undirected contradict each other");

    AttributedGraph data;
    std::string how;
    if (text_) {
        const std::vector<std::string> documents = parse_documents(session.input(path_));
        text_options_.threads = session.threads;
        data = text_graph(documents, text_options_);
        how = concat(documents.size(), " documents, named by line from 0, and their words");
    } else if (meta_path_) {
        how = concat("along ", counted(1 + std::ssize(also_), "meta-path"));
        data.graph = read_meta_paths(session, how);
    } else {
        GraphFile file = parse(session, path_);
        data.graph = file.graph;
        options_.direction = file.graph.direction();
        if (file.layout.format == GraphFormat::edge_list) options_.bipartite = file.layout.sides.has_value();
        display.offer(file.graph.names(), std::move(file.display_names));
        session.report("", facts_of(file.layout), "layout/");
        how = file.describe();
        session.report("", {{"merged_rows", file.merged_rows()}});
    }
    if (!node_types_.empty())
        data.graph = parse_node_types(session.input(node_types_), data.graph, session.node_tables);
    const Graph& graph = data.graph;
    if (text_ || meta_path_)
        how = concat(counted(graph.size(), "node"), " and ", counted(graph.edge_count(), "edge"), ": ", how);
    session.report("read " + how, {{"nodes", graph.size()},
                                   {"edges", graph.edge_count()},
                                   {"directed", graph.directed()},
                                   {"weighted", graph.weighted()},
                                   {"bipartite", graph.names().two_sided()}});
    if (const std::string unused = left_out(graph, uses); !unused.empty())
        session.report("this task leaves out the " + unused, {{"left_out_of_graph", unused}});
    return data;
}

Vectors read_vectors(Session& session, const Source& source) {
    NamedVectors<float> read = parse_embedding(source);
    session.say(
        concat("read ", counted(read.vectors.rows(), "vector"), " of ", counted(read.vectors.cols(), "dimension")));
    return read;
}

Argument features_argument(std::vector<std::string>& paths) {
    return {"--features", paths,
            "Node features: a table with their ids, Matrix Market or .npy; may be repeated, as for each type of node"};
}

AttributedGraph read_features(Session& session, std::span<const std::string> paths, const Graph& graph) {
    if (paths.empty()) return {graph, {}};
    std::vector<FeatureRows> parts;
    std::string remarks;
    for (const std::string& path : paths) {
        parts.push_back(parse_feature_rows(session.input(path), graph.names(), session.node_tables));
        if (!parts.back().remark.empty()) remarks += "; " + parts.back().remark;
    }
    AttributedGraph read = attach_features(graph, parts, session.threads);
    const Index added = read.graph.size() - graph.size();
    session.say(concat("read ", counted(read.features.width(), "feature"), " for ",
                       counted(read.features.size(), "node"),
                       added > 0 ? concat(", ", added, " of them without edges") : "", remarks));
    return read;
}

NodeSelection find_nodes(const std::vector<std::string>& wanted, const NodeNames& names,
                         std::span<const std::string> shown) {
    NodeSelection nodes = NodeSelection::all();
    for (const std::string& name : wanted) nodes.push_back(find_node(name, names, shown));
    return nodes;
}

void write_nodes(Session& session, OutputFile& file, const Graph& graph, const NodeTable& table,
                 std::span<const std::string> shown) {
    Workspace workspace(session.threads);
    write_results(file, graph, table, shown, workspace);
}

void write_ranked(Session& session, OutputFile& file, const NodeNames& names, std::span<const ScoredPair> pairs,
                  std::span<const std::string> shown, const PairHeader& columns) {
    Workspace workspace(session.threads);
    write_pairs(file, names, pairs, shown, columns, workspace);
    session.report("", {{"pairs", std::ssize(pairs)}});
}

}  // namespace cli
