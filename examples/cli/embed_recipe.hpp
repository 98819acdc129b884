#pragma once

#include <optional>
#include <string>

#include <meander/embed/embedding.hpp>
#include <meander/graph/graph.hpp>

#include "session.hpp"

namespace cli {

/// The choice of walk, similarity and algorithm for `embed`.
struct EmbedRecipe {
    /// Unless an option of another method is given.
    bool multiscale = false;
    std::string preset;
    std::string similarity;
    std::string algorithm;
    std::string floor = "smallest";
    std::optional<double> time;
    /// 0 until settled.
    meander::Index dimensions = 0;
    bool average = false;
    bool continuous = false;
    double p = 1;
    double q = 1;
    meander::Index negatives = 0;
    meander::Index pairs_per_node = 0;
    double memory_gigabytes = 2;
    /// For a link prediction's trial runs.
    bool keep_negative_values = false;
    meander::Matrix<float> start;

    [[nodiscard]] Arguments arguments();

    /// Fills in what was left open, says what it chose for this graph, and refuses what does not combine.
    void settle(const meander::Graph& graph, Session& session);

    [[nodiscard]] meander::Embedding<float> run(const meander::Graph& graph, Session& session) const;
};

}  // namespace cli
