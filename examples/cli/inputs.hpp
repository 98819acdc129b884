/// Reading what commands take: graphs, features, labels, vectors and node names.
#pragma once

#include <string>
#include <vector>

#include <meander/graph/features.hpp>
#include <meander/graph/labels.hpp>
#include <meander/graph/named_vectors.hpp>

#include "session.hpp"

namespace meander {
struct GraphFile;
struct NodeTable;
}  // namespace meander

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

/// The options that say how to read files of labels.
class LabelInput {
public:
    [[nodiscard]] Arguments arguments();

    /// Refuses those options in a run without labels.
    static void require_use(const Session& session);

    /// No labels if the path is empty.
    [[nodiscard]] meander::Labels read(Session& session, const std::string& path,
                                       const meander::NodeNames& names) const;

private:
    std::string column_;
    std::vector<std::string> missing_;
};

/// The EDGES argument and the options that say how to read it.
class GraphInput {
public:
    [[nodiscard]] Arguments arguments();

    /// Reads the graph and says what it found.
    [[nodiscard]] meander::Graph read(Session& session);

    /// The same with the features in a file. Without one, a corpus has its own, and any other graph has none.
    [[nodiscard]] meander::AttributedGraph read_with_features(Session& session, const std::string& path);
    [[nodiscard]] bool has_own_features() const { return text_; }

    /// Reads another file of edges in the same way.
    [[nodiscard]] meander::Graph read_also(Session& session, const std::string& path) const;

    DisplayNames display;

private:
    [[nodiscard]] meander::GraphFile parse(Session& session, const std::string& path, bool relation = false) const;
    [[nodiscard]] meander::AttributedGraph read_any(Session& session);
    [[nodiscard]] meander::Graph read_meta_paths(Session& session, std::string& layouts) const;

    std::string path_;
    std::string weight_column_;
    std::string source_column_;
    std::string target_column_;
    std::string format_;
    std::string delimiter_;
    std::vector<std::string> then_;
    std::vector<std::string> also_;
    bool meta_path_ = false;
    bool text_ = false;
    bool unweighted_ = false;
    /// Of EDGES, which further files of its edges share.
    std::optional<meander::Direction> direction_;
    std::optional<bool> bipartite_;
};

/// A command whose first argument is a graph.
class GraphCommand : public Command {
protected:
    /// The graph's arguments, after the command's own.
    [[nodiscard]] Arguments with_graph(Arguments own) { return std::move(own) + edges.arguments(); }
    /// The same for a command whose results name nodes.
    [[nodiscard]] Arguments with_named_graph(Arguments own) {
        return with_graph(std::move(own) + edges.display.arguments());
    }

    GraphInput edges;
};

using Vectors = meander::NamedVectors<float>;

[[nodiscard]] Vectors read_vectors(Session& session, const std::string& path);

[[nodiscard]] meander::AttributedGraph read_features(Session& session, const std::string& path,
                                                     const meander::Graph& graph);

/// By their names, or else their display names.
[[nodiscard]] std::vector<meander::Node> find_nodes(const std::vector<std::string>& wanted,
                                                    const meander::NodeNames& names,
                                                    std::span<const std::string> shown);

void write_nodes(Session& session, meander::OutputFile& file, const meander::Graph& graph,
                 const meander::NodeTable& table, std::span<const std::string> shown);

}  // namespace cli
