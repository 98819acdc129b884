/// Layers in safetensors files, under PyTorch's names and shapes. Needs nlohmann/json.
#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include <meander/io/safetensors.hpp>
#include <meander/nn/feature_scaling.hpp>
#include <meander/nn/layers.hpp>

namespace meander {

/// Raised whenever a file's meaning changes. Files of every earlier version must still open.
inline constexpr int model_format_version = 1;

class ModelWriter {
public:
    explicit ModelWriter(std::string_view kind) {
        set("model", kind);
        set("format_version", model_format_version);
    }

    template <Printable Value>
    void set(const std::string& key, const Value& value) {
        file_.metadata[key] = concat(value);
    }

    void add(const std::string& name, const std::vector<double>& values) {
        file_.tensors[name] = {{std::ssize(values)}, values, true};
    }

    void add(const std::string& name, const Linear<float>& layer) { add(name + ".weight", name + ".bias", layer); }

    void add(const std::string& weight_name, const std::string& bias_name, const Linear<float>& layer) {
        const Matrix<float> weight = transposed<float>(view(layer.weight.value));
        file_.tensors[weight_name] = {{weight.rows(), weight.cols()}, {weight.data(), weight.data() + weight.size()}};
        add_row(bias_name, layer.bias.value);
    }

    void add(const std::string& name, const BatchNorm<float>& layer) {
        add_row(name + ".weight", layer.weight.value);
        add_row(name + ".bias", layer.bias.value);
        add(name + ".running_mean", layer.running.means);
        add(name + ".running_var", layer.running.variances);
    }

    void add(const std::string& name, const Parameter<float>& parameter) {
        const Matrix<float>& value = parameter.value;
        file_.tensors[name] = {{value.rows(), value.cols()}, {value.data(), value.data() + value.size()}};
    }

    void add(const std::string& name, const FeatureScaling& scaling) {
        add(name + ".factors", scaling.factors);
        if (!scaling.shifts.empty()) add(name + ".shifts", scaling.shifts);
        if (!scaling.shifts.empty() && scaling.sparse()) {
            std::vector<double> marks(scaling.factors.size());
            for (const Node j : scaling.measurements) marks[j] = 1;
            add(name + ".measured", marks);
        }
        add(name + ".names", scaling.names);
    }

    /// As arrays of bytes, since a setting could hold UTF-8 only.
    void add(const std::string& name, const NodeNames& names) {
        for (Index k = 0; k < names.size(); ++k) {
            std::vector<double> bytes;
            for (const char c : names[k]) bytes.push_back(static_cast<unsigned char>(c));
            add(concat(name, '.', k), bytes);
        }
    }

    [[nodiscard]] std::string bytes() const { return to_safetensors(file_); }

private:
    void add_row(const std::string& name, const Matrix<float>& row) {
        file_.tensors[name] = {{row.size()}, {row.data(), row.data() + row.size()}};
    }

    TensorFile file_;
};

/// A file without a format version comes from elsewhere, and is read like version 1.
class ModelReader {
public:
    explicit ModelReader(const Source& source)
        : source_{.name = source.name, .bytes = {}}, file_(parse_safetensors(source)) {
        if (has("format_version") && number("format_version") > model_format_version) {
            fail("has format version ", text("format_version"), ", but this release reads up to ", model_format_version,
                 "; upgrade meander");
        }
    }

    template <Printable... Parts>
    [[noreturn]] void fail(const Parts&... parts) const {
        source_.fail(parts...);
    }

    [[nodiscard]] bool has(const std::string& name) const {
        return file_.metadata.contains(name) || file_.tensors.contains(name);
    }

    [[nodiscard]] const std::string& text(const std::string& key) const {
        if (!file_.metadata.contains(key)) fail("has no setting '", key, "'");
        return file_.metadata.at(key);
    }

    [[noreturn]] void fail_as_no(std::string_view what) const {
        fail("holds no ", what,
             has("model") ? concat(", but a model of the kind ", detail::excerpt(text("model"))) : "");
    }

    void require_kind(std::string_view kind, std::string_view what) const {
        if (!has("model") || text("model") != kind) fail_as_no(what);
    }

    [[nodiscard]] double number(const std::string& key) const {
        const double value = detail::to_number(text(key)).value_or(NAN);
        if (!std::isfinite(value))
            fail("its setting '", key, "' is ", detail::excerpt(text(key)), ", which is no number");
        return value;
    }

    /// An extent of -1 stands for any.
    [[nodiscard]] const Tensor& tensor(const std::string& name, const std::vector<Index>& shape) const {
        if (!file_.tensors.contains(name)) fail("has no array '", name, "'");
        const Tensor& found = file_.tensors.at(name);
        used_.insert(name);
        const auto fits = [](Index wanted, Index extent) { return wanted == extent || (wanted < 0 && extent > 0); };
        if (!std::equal(shape.begin(), shape.end(), found.shape.begin(), found.shape.end(), fits)) {
            fail("its array '", name, "' is ", describe(found.shape), ", but should be ", describe(shape));
        }
        return found;
    }

    /// For models from elsewhere: without one of its layers, a model would be another.
    void require_all_used() const {
        for (const auto& entry : file_.tensors) {
            if (!used_.contains(entry.first) && !entry.first.ends_with(".num_batches_tracked"))
                fail("has the array ", detail::excerpt(entry.first),
                     ", which is no part of the architecture that can be loaded");
        }
    }

    [[nodiscard]] Linear<float> linear(const std::string& name, Index inputs = -1, Index outputs = -1) const {
        return linear(name + ".weight", name + ".bias", inputs, outputs);
    }

    [[nodiscard]] Linear<float> linear(const std::string& weight_name, const std::string& bias_name, Index inputs,
                                       Index outputs) const {
        const Tensor& weight = tensor(weight_name, {outputs, inputs});
        Linear<float> layer;
        layer.weight = Parameter<float>(weight.shape[1], weight.shape[0]);
        layer.weight.value =
            transposed<float>(View<const double>(weight.values.data(), weight.shape[0], weight.shape[1]));
        layer.bias = row(bias_name, layer.outputs());
        return layer;
    }

    [[nodiscard]] BatchNorm<float> batch_norm(const std::string& name, Index width) const {
        BatchNorm<float> layer;
        layer.weight = row(name + ".weight", width);
        layer.bias = row(name + ".bias", width);
        layer.running = {.means = tensor(name + ".running_mean", {width}).values,
                         .variances = tensor(name + ".running_var", {width}).values};
        for (const double variance : layer.running.variances) {
            if (variance < 0) fail("its array '", name, ".running_var' holds ", variance);
        }
        return layer;
    }

    [[nodiscard]] Parameter<float> parameter(const std::string& name, Index rows, Index cols) const {
        return filled(tensor(name, {rows, cols}));
    }

    [[nodiscard]] FeatureScaling scaling(const std::string& name) const {
        FeatureScaling result{.factors = tensor(name + ".factors", {-1}).values};
        const Index width = std::ssize(result.factors);
        result.names = column_names(name + ".names", width);
        if (!has(name + ".shifts")) return result;
        result.measurements = all_nodes(width);
        if (has(name + ".measured")) {
            const std::vector<double> marks = tensor(name + ".measured", {width}).values;
            std::erase_if(result.measurements, [&](Node j) { return marks[j] == 0; });
        }
        result.shifts = tensor(name + ".shifts", {std::ssize(result.measurements)}).values;
        return result;
    }

    [[nodiscard]] NodeNames names(const std::string& name) const {
        std::vector<std::string> result;
        for (int k = 0; k == 0 || has(concat(name, '.', k)); ++k) {
            std::string& text = result.emplace_back();
            for (const double byte : tensor(concat(name, '.', k), {-1}).values)
                text += static_cast<char>(static_cast<int>(std::clamp(byte, 0.0, 255.0)));
        }
        return result;
    }

    /// None, or one for each of `width` features.
    [[nodiscard]] NodeNames column_names(const std::string& name, Index width) const {
        const NodeNames found = has(name + ".0") ? names(name) : NodeNames();
        if (found.size() > 0 && found.size() != width) fail("has ", found.size(), " names for ", width, " features");
        return found;
    }

private:
    static std::string describe(const std::vector<Index>& shape) {
        std::string text;
        for (const Index extent : shape) text += concat(text.empty() ? "" : " x ", extent < 0 ? "any" : concat(extent));
        return text.empty() ? "one number" : text;
    }

    [[nodiscard]] Parameter<float> row(const std::string& name, Index width) const {
        return filled(tensor(name, {width}));
    }

    static Parameter<float> filled(const Tensor& tensor) {
        Parameter<float> parameter(tensor.shape.size() == 2 ? tensor.shape[0] : 1, tensor.shape.back());
        std::ranges::transform(tensor.values, parameter.value.data(),
                               [](double value) { return static_cast<float>(value); });
        return parameter;
    }

    Source source_;
    TensorFile file_;
    mutable std::set<std::string> used_;
};

}  // namespace meander
