/// What the models that label nodes know about features, in their files: the scaling and the trees.
#pragma once

#include <string>

#include <meander/core/config.hpp>
#include <meander/io/model_file.hpp>
#include <meander/learn/detail/hop_trees.hpp>

namespace meander::detail {

void write_scaling(ModelWriter& file, const std::string& name, const FeatureScaling& scaling);

[[nodiscard]] FeatureScaling read_scaling(const ModelReader& file, const std::string& name);

void write_trees(ModelWriter& file, const std::string& name, const HopTrees& hops);

[[nodiscard]] HopTrees read_trees(const ModelReader& file, const std::string& name, Index features, Index classes);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/learn/detail/feature_file.ipp>
#endif
