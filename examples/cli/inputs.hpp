/// Reading what commands take: graphs, features, labels, vectors and node names.
#pragma once

#include <string>
#include <vector>

#include <meander/graph/features.hpp>
#include <meander/graph/labels.hpp>
#include <meander/graph/named_vectors.hpp>
#include <meander/graph/node_table.hpp>
#include <meander/graph/relations.hpp>
#include <meander/graph/selection.hpp>
#include <meander/graph/text.hpp>
#include <meander/graph/transform.hpp>
#include <meander/io/graph_file.hpp>
#include <meander/io/results.hpp>
#include <meander/walk/meta_path.hpp>

#include "session.hpp"

namespace cli {

/// --names: what results and pictures call the nodes, beside their ids.
class DisplayNames {
public:
    [[nodiscard]] Arguments arguments();

    /// Those that the graph's own file has, for when there is no --names.
    void offer(meander::NodeNames names, std::vector<std::string> shown);

    /// One for each node, or none. Call it before the work, so that a bad file costs no time.
    [[nodiscard]] std::vector<std::string> read(Session& session, const meander::NodeNames& names) const;

private:
    std::string path_;
    std::string column_;
    meander::NodeNames offered_for_;
    std::vector<std::string> offered_;
};

/// --labels, and the options that say how to read files of labels.
class LabelInput {
public:
    [[nodiscard]] Arguments arguments(std::string purpose);

    /// Those of --labels, or of another file. No labels if the path is empty.
    [[nodiscard]] meander::Labels read(Session& session, const meander::NodeNames& names,
                                       const std::optional<std::string>& other = {}) const;

private:
    std::string path_;
    std::string column_;
    std::vector<std::string> missing_;
};

/// The EDGES argument and the options that say how to read it.
class GraphInput {
public:
    [[nodiscard]] Arguments arguments();

    /// Reads the graph and says what it found, and what of that the task leaves out.
    [[nodiscard]] meander::Graph read(Session& session, meander::Uses uses = {});

    /// The same with the features in a file. Without one, a corpus has its own, and any other graph has none.
    [[nodiscard]] meander::AttributedGraph read_with_features(Session& session, std::span<const std::string> paths);

    /// Reads another file of edges in the same way. No graph if the path is empty.
    [[nodiscard]] meander::Graph read_also(Session& session, const std::string& path);

    /// The arcs as they are written, whatever --directed says.
    [[nodiscard]] meander::Graph read_arcs(Session& session, const meander::Graph& read);

    /// From here on, EDGES is users and items, and has no weights.
    void expect_ratings(Session& session);
    [[nodiscard]] bool given() const { return !path_.empty(); }

    DisplayNames display;

private:
    [[nodiscard]] meander::GraphFile parse(Session& session, const std::string& path, bool relation = false);
    [[nodiscard]] meander::AttributedGraph read_any(Session& session, meander::Uses uses);
    [[nodiscard]] meander::Graph read_meta_paths(Session& session, std::string& layouts);

    std::string path_;
    std::string node_types_;
    /// Standard input can be read only once.
    std::optional<meander::Source> piped_;
    /// After EDGES is read, its direction and its sides, which further files of its edges share.
    meander::ReadOptions options_;
    meander::TextOptions text_options_;
    meander::MetaPathGraphOptions path_options_;
    std::vector<std::string> then_;
    std::vector<std::string> also_;
    bool meta_path_ = false;
    bool text_ = false;
};

/// A command whose first argument is a graph.
class GraphCommand : public Command {
protected:
    /// The graph's arguments, for a command whose results name nodes.
    [[nodiscard]] Arguments with_names() { return edges.display.arguments() + edges.arguments(); }

    GraphInput edges;
};

using Vectors = meander::NamedVectors<float>;

[[nodiscard]] Vectors read_vectors(Session& session, const meander::Source& source);

[[nodiscard]] inline Vectors read_vectors(Session& session, const std::string& path) {
    return read_vectors(session, session.input(path));
}

[[nodiscard]] Argument features_argument(std::vector<std::string>& paths);

/// The graph without features if there is no path.
[[nodiscard]] meander::AttributedGraph read_features(Session& session, std::span<const std::string> paths,
                                                     const meander::Graph& graph);

/// By their names, or else their display names. All nodes if none is wanted.
[[nodiscard]] meander::NodeSelection find_nodes(const std::vector<std::string>& wanted, const meander::NodeNames& names,
                                                std::span<const std::string> shown);

void write_nodes(Session& session, meander::OutputFile& file, const meander::Graph& graph,
                 const meander::NodeTable& table, std::span<const std::string> shown);

void write_ranked(Session& session, meander::OutputFile& file, const meander::NodeNames& names,
                  std::span<const meander::ScoredPair> pairs, std::span<const std::string> shown,
                  const meander::PairHeader& columns = {});

}  // namespace cli
