#pragma once

#include <string>

#include <meander/graph/graph.hpp>

#include "session.hpp"

namespace cli {

/// The EDGES argument and the options that say how to read it.
class GraphInput {
public:
    [[nodiscard]] Arguments arguments();
    [[nodiscard]] bool directed() const { return directed_; }

    /// Reads the graph and says what it found.
    [[nodiscard]] meander::Graph read(Session& session) const;

private:
    std::string path_;
    std::string weight_column_;
    std::string delimiter_;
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
    [[nodiscard]] Arguments with_graph(Arguments own) {
        const Arguments graph = edges.arguments();
        own.insert(own.end(), graph.begin(), graph.end());
        return own;
    }

    GraphInput edges;
};

}  // namespace cli
