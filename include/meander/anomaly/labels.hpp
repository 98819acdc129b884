#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/graph/labels.hpp>

namespace meander {

/// For each node, 0 if it is normal, 1 if it is anomalous, and -1 if that is not known. All labels but the `normal`
/// ones and "unknown" are anomalous. If none are given, they are 0 and words such as "normal" and "benign", and a
/// label that could be either is an error.
[[nodiscard]] std::vector<Node> anomaly_classes(const Labels& labels, std::span<const std::string> normal = {});

[[nodiscard]] inline std::vector<Node> anomaly_classes(const Labels& labels, std::string_view normal) {
    return anomaly_classes(labels, std::vector<std::string>(normal.empty() ? 0 : 1, std::string(normal)));
}

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/anomaly/detail/labels.ipp>
#endif
