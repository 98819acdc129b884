/// The parts of graphs that speak most for each class of a SubtreeModel.
#pragma once

#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/substructure/graph_model.hpp>

namespace meander {

struct SubstructureOptions {
    /// For each class.
    Index top = 6;
    int threads = 0;
};

struct Substructure {
    /// The class that it speaks for.
    Label label = 0;
    /// Node 0 is its centre, and it has all edges of the nodes nearer to that than `radius`.
    LabelledGraph graph{};
    int radius = 0;
    /// How many of the graphs have it, and what it adds on average to their logit of the class.
    Index support = 0;
    double weight = 0;
    /// The position of one of them.
    Index example = 0;
};

/// Up to `top` for each class in turn, of a radius from 1 to 3. The strongest have a high weight, and are common in the
/// graphs that get the class.
[[nodiscard]] std::vector<Substructure> substructures(const GraphModel& model, std::span<const LabelledGraph> graphs,
                                                      const SubstructureOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/substructure/detail/substructures.ipp>
#endif
