#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include <meander/graph/labelled_graph.hpp>

namespace meander::detail {

/// The input that stands for a label, in a model that knows these.
inline Index one_hot_position(const std::vector<Label>& known, Label label, std::string_view model) {
    const Index position = std::find(known.begin(), known.end(), label) - known.begin();
    require(position < std::ssize(known), model, " does not know the node label ", label);
    return position;
}

}  // namespace meander::detail
