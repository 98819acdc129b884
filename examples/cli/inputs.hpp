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
}

namespace cli {

/// The EDGES argument and the options that say how to read it.
class GraphInput {
public:
    [[nodiscard]] Arguments arguments();
    [[nodiscard]] bool directed() const { return directed_; }

    /// Reads the graph and says what it found.
    [[nodiscard]] meander::Graph read(Session& session) const;

    /// The same with the features in a file. Without one, a corpus has its own, and any other graph has none.
    [[nodiscard]] meander::AttributedGraph read_with_features(Session& session, const std::string& path) const;
    [[nodiscard]] bool has_own_features() const { return text_; }

    /// Reads another file of edges in the same way.
    [[nodiscard]] meander::Graph read_also(Session& session, const std::string& path) const;

private:
    [[nodiscard]] meander::GraphFile parse(Session& session, const std::string& path) const;
    [[nodiscard]] meander::AttributedGraph read_any(Session& session) const;
    [[nodiscard]] meander::Graph read_meta_paths(Session& session, std::string& layouts) const;

    std::string path_;
    std::string weight_column_;
    std::string delimiter_;
    std::vector<std::string> then_;
    std::vector<std::string> also_;
    bool meta_path_ = false;
    bool text_ = false;
    bool directed_ = false;
    bool unweighted_ = false;
    bool header_ = false;
    bool no_header_ = false;
    bool no_comments_ = false;
};

/// A command whose first argument is a graph.
class GraphCommand : public Command {
protected:
    /// The graph's arguments, after the command's own.
    [[nodiscard]] Arguments with_graph(Arguments own) { return std::move(own) + edges.arguments(); }

    GraphInput edges;
};

using Vectors = meander::NamedVectors<float>;

[[nodiscard]] Vectors read_vectors(Session& session, const std::string& path);

[[nodiscard]] meander::AttributedGraph read_features(Session& session, const std::string& path,
                                                     const meander::Graph& graph);

[[nodiscard]] inline Argument label_column_argument(std::string& column) {
    return {"--label-column", &column, "The column of labels, by name or from 1, if there are several"};
}

[[nodiscard]] meander::Labels read_labels(Session& session, const std::string& path, const meander::NodeNames& names,
                                          const std::string& column);

[[nodiscard]] std::vector<meander::Node> find_nodes(const std::vector<std::string>& wanted,
                                                    const meander::NodeNames& names);

}  // namespace cli
