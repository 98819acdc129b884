/// Layers in model files, under PyTorch's names and shapes.
#pragma once

#include <string>

#include <meander/core/config.hpp>
#include <meander/io/model_file.hpp>
#include <meander/learn/detail/classifier.hpp>

namespace meander::detail {

void write_layer(ModelWriter& file, const std::string& weight_name, const std::string& bias_name,
                 const Linear<float>& layer);

void write_layer(ModelWriter& file, const std::string& name, const Linear<float>& layer);

void write_layer(ModelWriter& file, const std::string& name, const BatchNorm<float>& layer);

/// The prefix is empty, or ends with a dot.
void write_classifier(ModelWriter& file, const std::string& prefix, const Classifier<float>& network);

[[nodiscard]] Parameter<float> read_parameter(const ModelReader& file, const std::string& name, Index rows, Index cols);

/// A layer from elsewhere may have none.
[[nodiscard]] Parameter<float> read_bias(const ModelReader& file, const std::string& name, Index width);

[[nodiscard]] Linear<float> read_linear(const ModelReader& file, const std::string& weight_name,
                                        const std::string& bias_name, Index inputs, Index outputs);

[[nodiscard]] Linear<float> read_linear(const ModelReader& file, const std::string& name, Index inputs = -1,
                                        Index outputs = -1);

[[nodiscard]] BatchNorm<float> read_batch_norm(const ModelReader& file, const std::string& name, Index width);

[[nodiscard]] Classifier<float> read_classifier(const ModelReader& file, const std::string& prefix, Index inputs,
                                                Index outputs);

}  // namespace meander::detail

#ifndef MEANDER_COMPILED
#include <meander/learn/detail/layer_file.ipp>
#endif
