/// Splitting labelled nodes, and judging scores by labels.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/types.hpp>

namespace meander {

struct NodeSplit {
    std::vector<Node> train{};
    std::vector<Node> held_out{};
};

/// Holds out a share of each class, rounded down, so that no class loses its only node. A negative class is no label.
[[nodiscard]] NodeSplit split_nodes(std::span<const Node> classes, double share, std::uint64_t seed = 0);

/// The share of the labelled nodes that are predicted rightly.
[[nodiscard]] double accuracy(std::span<const Node> predicted, std::span<const Node> classes);

/// Each value's rank from 1 in ascending order, with ties sharing their mean.
[[nodiscard]] std::vector<double> ranks(std::span<const double> values);

/// The chance that a node of a class above 0 scores higher than one of class 0. A negative class is no label.
[[nodiscard]] double roc_auc(std::span<const double> scores, std::span<const Node> classes);

namespace detail {

/// The classes of the chosen nodes, and -1 for all others.
[[nodiscard]] std::vector<Node> only_at(std::span<const Node> classes, std::span<const Node> nodes);

}  // namespace detail
}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/eval/detail/holdout.ipp>
#endif
