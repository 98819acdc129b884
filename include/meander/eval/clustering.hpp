#pragma once

#include <meander/eval/agreement.hpp>
#include <meander/eval/kmeans.hpp>
#include <meander/graph/labels.hpp>

namespace meander {

/// How well k-means on the vectors finds the classes. With 0 clusters, it looks for as many as there are classes.
[[nodiscard]] inline Agreement evaluate_clustering(View<const float> vectors, const Labels& labels,
                                                   KMeansOptions options = {.clusters = 0}) {
    detail::require(labels.classes.size() >= 2, "the labels have only one class, so there is nothing to compare with");
    detail::require(!labels.multi_label(),
                    "clusters can only be compared with one label for each node, but some have several");
    if (options.clusters == 0) options.clusters = labels.classes.size();
    return agreement(kmeans(vectors, options).groups, labels.groups());
}

}  // namespace meander
