#pragma once

#include <algorithm>
#include <vector>

#include <meander/learn/detail/layer_file.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

inline void write_row(ModelWriter& file, const std::string& name, const Parameter<float>& row) {
    file.add(name, Tensor::of({row.value.size()}, row.value.data()));
}

MEANDER_API void write_layer(ModelWriter& file, const std::string& weight_name, const std::string& bias_name,
                             const Linear<float>& layer) {
    const Matrix<float> weight = transposed<float>(view(layer.weight.value));
    file.add(weight_name, view(weight));
    write_row(file, bias_name, layer.bias);
}

MEANDER_API void write_layer(ModelWriter& file, const std::string& name, const Linear<float>& layer) {
    write_layer(file, name + ".weight", name + ".bias", layer);
}

MEANDER_API void write_layer(ModelWriter& file, const std::string& name, const BatchNorm<float>& layer) {
    write_row(file, name + ".weight", layer.weight);
    write_row(file, name + ".bias", layer.bias);
    file.add(name + ".running_mean", layer.running.means);
    file.add(name + ".running_var", layer.running.variances);
}

MEANDER_API void write_classifier(ModelWriter& file, const std::string& prefix, const Classifier<float>& network) {
    write_layer(file, prefix + "input", network.input);
    write_layer(file, prefix + "hidden", network.hidden);
    write_layer(file, prefix + "output", network.output);
}

MEANDER_API Parameter<float> read_parameter(const ModelReader& file, const std::string& name, Index rows, Index cols) {
    Matrix<float> value = file.matrix<float>(name, rows, cols);
    Parameter<float> parameter(value.rows(), value.cols());
    parameter.value.swap(value);
    return parameter;
}

[[nodiscard]] inline Parameter<float> read_row(const ModelReader& file, const std::string& name, Index width) {
    const std::vector<float> values = file.array<float>(name, width);
    Parameter<float> parameter(1, std::ssize(values));
    std::ranges::copy(values, parameter.value.data());
    return parameter;
}

MEANDER_API Parameter<float> read_bias(const ModelReader& file, const std::string& name, Index width) {
    return file.has(name) || file.has("format_version") ? read_row(file, name, width) : Parameter<float>(1, width);
}

MEANDER_API Linear<float> read_linear(const ModelReader& file, const std::string& weight_name,
                                      const std::string& bias_name, Index inputs, Index outputs) {
    const Matrix<float> weight = file.matrix<float>(weight_name, outputs, inputs);
    Linear<float> layer;
    layer.weight = Parameter<float>(weight.cols(), weight.rows());
    layer.weight.value = transposed<float>(view(weight));
    layer.bias = read_bias(file, bias_name, layer.outputs());
    return layer;
}

MEANDER_API Linear<float> read_linear(const ModelReader& file, const std::string& name, Index inputs, Index outputs) {
    return read_linear(file, name + ".weight", name + ".bias", inputs, outputs);
}

MEANDER_API BatchNorm<float> read_batch_norm(const ModelReader& file, const std::string& name, Index width) {
    BatchNorm<float> layer;
    layer.weight = read_row(file, name + ".weight", width);
    layer.bias = read_row(file, name + ".bias", width);
    layer.running = {.means = file.array<double>(name + ".running_mean", width),
                     .variances = file.array<double>(name + ".running_var", width)};
    for (const double variance : layer.running.variances) {
        if (variance < 0) file.fail("its array '", name, ".running_var' holds ", variance);
    }
    return layer;
}

MEANDER_API Classifier<float> read_classifier(const ModelReader& file, const std::string& prefix, Index inputs,
                                              Index outputs) {
    Classifier<float> network;
    network.hidden = read_linear(file, prefix + "hidden", inputs);
    network.input = read_batch_norm(file, prefix + "input", inputs);
    network.output = read_linear(file, prefix + "output", network.hidden.outputs(), outputs);
    return network;
}

}  // namespace meander::detail
