/// Layers in safetensors files, under PyTorch's names and shapes. Needs nlohmann/json.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <meander/io/safetensors.hpp>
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

    void add(const std::string& name, const Linear<float>& layer) {
        const Matrix<float> weight = transposed<float>(view(layer.weight.value));
        file_.tensors[name + ".weight"] = {{weight.rows(), weight.cols()},
                                           {weight.data(), weight.data() + weight.size()}};
        add_row(name + ".bias", layer.bias.value);
    }

    void add(const std::string& name, const BatchNorm<float>& layer) {
        add_row(name + ".weight", layer.weight.value);
        add_row(name + ".bias", layer.bias.value);
        add(name + ".running_mean", layer.running.means);
        add(name + ".running_var", layer.running.variances);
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
        const auto fits = [](Index wanted, Index extent) { return wanted == extent || (wanted < 0 && extent > 0); };
        if (!std::equal(shape.begin(), shape.end(), found.shape.begin(), found.shape.end(), fits)) {
            fail("its array '", name, "' is ", describe(found.shape), ", but should be ", describe(shape));
        }
        return found;
    }

    [[nodiscard]] Linear<float> linear(const std::string& name, Index inputs = -1, Index outputs = -1) const {
        const Tensor& weight = tensor(name + ".weight", {outputs, inputs});
        Linear<float> layer;
        layer.weight = Parameter<float>(weight.shape[1], weight.shape[0]);
        layer.weight.value =
            transposed<float>(View<const double>(weight.values.data(), weight.shape[0], weight.shape[1]));
        layer.bias = row(name + ".bias", layer.outputs());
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

private:
    static std::string describe(const std::vector<Index>& shape) {
        std::string text;
        for (const Index extent : shape) text += concat(text.empty() ? "" : " x ", extent < 0 ? "any" : concat(extent));
        return text.empty() ? "one number" : text;
    }

    [[nodiscard]] Parameter<float> row(const std::string& name, Index width) const {
        Parameter<float> parameter(1, width);
        const std::vector<double>& values = tensor(name, {width}).values;
        for (Index j = 0; j < width; ++j) parameter.value(0, j) = static_cast<float>(values[j]);
        return parameter;
    }

    Source source_;
    TensorFile file_;
};

}  // namespace meander
