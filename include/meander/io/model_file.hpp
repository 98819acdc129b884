/// Saving and loading models, as safetensors. Needs nlohmann/json.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstring>
#include <filesystem>
#include <limits>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <meander/core/config.hpp>
#include <meander/core/options.hpp>
#include <meander/graph/graph.hpp>
#include <meander/io/detail/row_reader.hpp>
#include <meander/io/detail/safetensors.hpp>
#include <meander/io/output_file.hpp>

namespace meander {
namespace detail {

/// Raised whenever a file's meaning changes. Files of every earlier version must still open.
inline constexpr int model_format_version = 3;

class ModelWriter {
public:
    explicit ModelWriter(std::string_view kind, const Choices& choices = {});

    template <Printable Value>
    void set(const std::string& key, const Value& value) {
        file_.metadata[key] = concat(value);
    }

    void add(const std::string& name, Tensor tensor) { file_.tensors[name] = std::move(tensor); }

    template <TensorValue T>
    void add(const std::string& name, const std::vector<T>& values) {
        add(name, Tensor::of({std::ssize(values)}, values.data()));
    }

    /// The rows must be adjacent.
    template <Real Scalar>
    void add(const std::string& name, View<const Scalar> matrix) {
        add(name, Tensor::of({matrix.rows(), matrix.cols()}, matrix.row(0)));
    }

    /// Numbers of any type, unless there are none.
    template <std::ranges::sized_range Numbers>
    void add_any(const std::string& name, const Numbers& numbers) {
        if (numbers.size() > 0) add(name, Tensor::of({std::ssize(numbers)}, numbers.data()));
    }

    /// All their bytes in one array, since a setting could hold UTF-8 only; and their lengths, sides and types in
    /// others.
    void add_names(const std::string& name, const NodeNames& names);

    void add_edges(const std::string& name, const Graph& graph);

    [[nodiscard]] std::string bytes() const;

private:
    TensorFile file_;
};

/// A file without a format version comes from elsewhere, and is read like version 1.
class ModelReader {
public:
    explicit ModelReader(const Source& source);

    template <Printable... Parts>
    [[noreturn]] void fail(const Parts&... parts) const {
        source_.fail(parts...);
    }

    [[nodiscard]] bool has(const std::string& name) const {
        return file_.metadata.contains(name) || file_.tensors.contains(name);
    }

    [[nodiscard]] const std::string& text(const std::string& key) const;

    [[noreturn]] void fail_as_no(std::string_view what) const;

    void require_kind(std::string_view kind, std::string_view what) const {
        if (!has("model") || text("model") != kind) fail_as_no(what);
    }

    [[nodiscard]] double number(const std::string& key) const;

    template <Setting T>
    [[nodiscard]] T setting(const std::string& key) const {
        const std::optional<T> value = parse_setting<T>(text(key));
        if (!value) fail("its setting '", key, "' cannot be ", excerpt(text(key)));
        return *value;
    }

    [[nodiscard]] Choices choices() const;

    /// An extent of -1 stands for any.
    [[nodiscard]] const Tensor& tensor(const std::string& name, const std::vector<Index>& shape) const;

    /// Those that could be weights.
    [[nodiscard]] std::vector<std::string> array_names() const;

    /// For models from elsewhere: without one of its layers, a model would be another.
    void require_all_used() const;

    template <TensorValue T>
    [[nodiscard]] std::vector<T> array(const std::string& name, Index size = -1) const {
        const Tensor& found = tensor(name, {size});
        std::vector<T> values(found.size());
        read_into(name, found, values.data());
        return values;
    }

    template <Real Scalar>
    [[nodiscard]] Matrix<Scalar> matrix(const std::string& name, Index rows = -1, Index cols = -1) const {
        const Tensor& found = tensor(name, {rows, cols});
        Matrix<Scalar> values = allocate_matrix<Scalar>(found.shape[0], found.shape[1]);
        read_into(name, found, values.data());
        return values;
    }

    /// What add_any wrote. Integers must be from 0 to `most`.
    template <TensorValue T>
    [[nodiscard]] std::vector<T> any(const std::string& name, Index size = -1,
                                     double most = std::numeric_limits<double>::max()) const {
        std::vector<T> values = has(name) ? array<T>(name, size) : std::vector<T>();
        for (const T value : values) {
            const auto number = static_cast<double>(value);
            if (std::integral<T> && (number < 0 || number > most)) fail("its array '", name, "' holds ", value);
        }
        return values;
    }

    /// What add_names wrote; none if there is no such list.
    [[nodiscard]] NodeNames names(const std::string& name) const;

    /// None, or one for each of `width` features.
    [[nodiscard]] NodeNames column_names(const std::string& name, Index width) const;

    [[nodiscard]] Graph edges(const std::string& name, const NodeNames& nodes, Direction direction) const;

private:
    static std::string describe(const std::vector<Index>& shape);

    /// An array of another type is converted, as in files from elsewhere, and in ours up to version 2.
    template <TensorValue T>
    void read_into(const std::string& name, const Tensor& found, T* values) const {
        const bool same_type = found.type == tensor_type<T>();
        if (same_type && found.size() > 0) {
            std::ranges::copy(found.bytes, reinterpret_cast<char*>(values));
            swap_byte_order({reinterpret_cast<char*>(values), found.bytes.size()}, sizeof(T));
        }
        for (Index k = 0; k < found.size() && (Real<T> || !same_type); ++k) {
            const double value = same_type ? static_cast<double>(values[k]) : found.as_double(k);
            // One past the largest integer is exact as a double, where the largest itself may not be.
            const bool fits = value >= static_cast<double>(std::numeric_limits<T>::lowest()) &&
                              (Real<T> ? value <= static_cast<double>(std::numeric_limits<T>::max())
                                       : value < std::ldexp(1.0, std::numeric_limits<T>::digits));
            if (!is_finite(value) || !fits) fail("its array '", name, "' holds ", value);
            values[k] = static_cast<T>(value);
        }
    }

    Source source_;
    TensorFile file_;
    mutable std::set<std::string> used_;
};

}  // namespace detail

/// Whether the bytes begin as those of a model do, whatever the file is called.
[[nodiscard]] inline bool is_model_file(const Source& source) {
    // Eight bytes give the length of a JSON header, and text has no zero byte.
    constexpr std::size_t header_start = 8;
    return source.bytes.size() > header_start && source.bytes[header_start - 1] == '\0' &&
           source.bytes[header_start] == '{';
}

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
    const detail::ModelReader file(source);
    try {
        return ModelFormat<Model>::parse(file);
    } catch (const InvalidInput& fault) {
        source.fail(fault.what());
    }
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

#ifndef MEANDER_COMPILED
#include <meander/io/detail/model_file.ipp>
#endif
