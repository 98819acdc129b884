/// Layers in safetensors files, under PyTorch's names and shapes. Needs nlohmann/json.
#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include <meander/core/finite.hpp>
#include <meander/core/options.hpp>
#include <meander/graph/graph.hpp>
#include <meander/io/output_file.hpp>
#include <meander/io/safetensors.hpp>
#include <meander/nn/classifier.hpp>

namespace meander {
namespace detail {

/// Raised whenever a file's meaning changes. Files of every earlier version must still open.
inline constexpr int model_format_version = 2;

class ModelWriter {
public:
    explicit ModelWriter(std::string_view kind, const Choices& choices = {}) {
        for (const auto& [name, value] : choices) set("choice." + name, value);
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

    /// The prefix is empty, or ends with a dot.
    void add(const std::string& prefix, const Classifier<float>& network) {
        add(prefix + "input", network.input);
        add(prefix + "hidden", network.hidden);
        add(prefix + "output", network.output);
    }

    void add(const std::string& name, const Parameter<float>& parameter) { add(name, view(parameter.value)); }

    /// The rows must be adjacent.
    template <Real Scalar>
    void add(const std::string& name, View<const Scalar> matrix) {
        file_.tensors[name] = {
            {matrix.rows(), matrix.cols()}, {matrix.row(0), matrix.row(matrix.rows())}, std::same_as<Scalar, double>};
    }

    /// Numbers of any type, unless there are none.
    template <std::ranges::sized_range Numbers>
    void add_any(const std::string& name, const Numbers& numbers) {
        if (numbers.size() > 0) add(name, std::vector<double>(numbers.begin(), numbers.end()));
    }

    /// Many names, with their sides: all their bytes in one array, and their lengths in another.
    void add_nodes(const std::string& name, const NodeNames& names) {
        if (names.size() == 0) return;
        Tensor text{.shape = {1}, .values = {0}};
        std::vector<double> lengths;
        for (const std::string& each : names) {
            for (const char c : each) text.values.push_back(static_cast<unsigned char>(c));
            lengths.push_back(static_cast<double>(each.size()));
        }
        text.shape[0] = std::ssize(text.values);
        file_.tensors[name + ".bytes"] = std::move(text);
        add(name + ".lengths", lengths);
        add_any(name + ".sides", names.sides().of_node);
        if (names.two_sided()) add(name + ".side_names", NodeNames({names.sides().names[0], names.sides().names[1]}));
    }

    void add_edges(const std::string& name, const Graph& graph) {
        const EdgeList edges = graph.edges();
        std::vector<Node> ends;
        for (const auto [source, target] : edges.pairs) ends.insert(ends.end(), {source, target});
        add_any(name + ".ends", ends);
        if (graph.weighted()) add(name + ".weights", edges.weights);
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
        if (!detail::is_finite(value))
            fail("its setting '", key, "' is ", detail::excerpt(text(key)), ", which is no number");
        return value;
    }

    template <Setting T>
    [[nodiscard]] T setting(const std::string& key) const {
        const std::optional<T> value = parse_setting<T>(text(key));
        if (!value) fail("its setting '", key, "' cannot be ", excerpt(text(key)));
        return *value;
    }

    [[nodiscard]] Choices choices() const {
        constexpr std::string_view prefix = "choice.";
        Choices found;
        for (const auto& [key, value] : file_.metadata) {
            if (key.starts_with(prefix)) found[key.substr(prefix.size())] = value;
        }
        return found;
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

    [[nodiscard]] std::vector<std::string> array_names() const {
        std::vector<std::string> found;
        for (const auto& entry : file_.tensors) found.push_back(entry.first);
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
        layer.bias = bias(bias_name, layer.outputs());
        return layer;
    }

    /// A layer from elsewhere may have none.
    [[nodiscard]] Parameter<float> bias(const std::string& name, Index width) const {
        return has(name) || has("format_version") ? row(name, width) : Parameter<float>(1, width);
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

    [[nodiscard]] Classifier<float> classifier(const std::string& prefix, Index inputs, Index outputs) const {
        Classifier<float> network;
        network.hidden = linear(prefix + "hidden", inputs);
        network.input = batch_norm(prefix + "input", inputs);
        network.output = linear(prefix + "output", network.hidden.outputs(), outputs);
        return network;
    }

    [[nodiscard]] Parameter<float> parameter(const std::string& name, Index rows, Index cols) const {
        return filled(tensor(name, {rows, cols}));
    }

    template <Real Scalar>
    [[nodiscard]] Matrix<Scalar> matrix(const std::string& name, Index rows = -1, Index cols = -1) const {
        const Tensor& found = tensor(name, {rows, cols});
        Workspace workspace(1);
        return converted<Scalar>(View<const double>(found.values.data(), found.shape[0], found.shape[1]), workspace);
    }

    /// What add_any wrote. Integers must be from 0 to `most`.
    template <Setting T>
    [[nodiscard]] std::vector<T> any(const std::string& name, Index size = -1,
                                     double most = std::numeric_limits<T>::max()) const {
        std::vector<T> numbers;
        if (!has(name)) return numbers;
        for (const double value : tensor(name, {size}).values) {
            if (std::abs(value) > most || (std::integral<T> && value < 0)) fail("its array '", name, "' holds ", value);
            numbers.push_back(static_cast<T>(value));
        }
        return numbers;
    }

    [[nodiscard]] NodeNames nodes(const std::string& name) const {
        const std::vector<unsigned char> bytes = any<unsigned char>(name + ".bytes");
        std::vector<std::string> found;
        Index position = 1;
        for (const Node length : any<Node>(name + ".lengths")) {
            if (position + length > std::ssize(bytes)) fail("its array '", name, ".bytes' is cut short");
            found.emplace_back(bytes.begin() + position, bytes.begin() + position + length);
            position += length;
        }
        Sides sides{.of_node = any<std::uint8_t>(name + ".sides", std::ssize(found), 1)};
        if (!sides.of_node.empty()) {
            const NodeNames both = column_names(name + ".side_names", 2);
            if (both.size() == 0) fail("has no names for its two sides");
            sides.names = {both[0], both[1]};
        }
        return {std::move(found), std::move(sides)};
    }

    [[nodiscard]] Graph edges(const std::string& name, const NodeNames& names, Direction direction) const {
        const std::vector<Node> ends = any<Node>(name + ".ends", -1, static_cast<double>(names.size() - 1));
        EdgeList list{.weights = any<double>(name + ".weights", std::ssize(ends) / 2)};
        for (std::size_t k = 0; k + 1 < ends.size(); k += 2) list.pairs.push_back({ends[k], ends[k + 1]});
        return {names, list, direction, 1};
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

}  // namespace detail

/// Each kind of model has a specialisation, in the model_file.hpp of its task, with `bytes` and `parse`.
template <class Model>
struct ModelFormat;

template <class Model>
concept Storable = requires(const Model& model, const detail::ModelReader& file) {
    { ModelFormat<Model>::bytes(model) } -> std::same_as<std::string>;
    { ModelFormat<Model>::parse(file) } -> std::same_as<Model>;
};

template <Storable Model>
[[nodiscard]] std::string model_bytes(const Model& model) {
    return ModelFormat<Model>::bytes(model);
}

template <Storable Model>
[[nodiscard]] Model parse_model(const Source& source) {
    return ModelFormat<Model>::parse(detail::ModelReader(source));
}

template <Storable Model>
void save_model(const std::filesystem::path& path, const Model& model) {
    write_file(path, model_bytes(model));
}

template <Storable Model>
[[nodiscard]] Model load_model(const std::filesystem::path& path) {
    return parse_model<Model>(read_source(path));
}

}  // namespace meander
