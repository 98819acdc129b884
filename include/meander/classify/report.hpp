/// A classification as a table, as a picture, and against the truth.
#pragma once

#include <meander/classify/classify.hpp>
#include <meander/core/config.hpp>
#include <meander/graph/node_table.hpp>
#include <meander/io/svg.hpp>

namespace meander {

/// The columns label and probability. A label that was `given` is no guess, so it stays, with the probability 1.
/// With `each_class`, a column p_CLASS follows for each, as predicted.
[[nodiscard]] NodeTable to_table(const Classification& result, const Labels& given = {}, bool each_class = false);

/// On the nodes that have a label in `test`, and none in `given`. Classes are matched by name.
[[nodiscard]] double test_accuracy(const Classification& result, const Labels& test, const Labels& given = {});

[[nodiscard]] Chart hop_chart(const Classification& result);

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/classify/detail/report.ipp>
#endif
