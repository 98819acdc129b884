/// What all the bindings share. They know nodes by their positions; the Python package knows the callers' ids.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <meander/core/options.hpp>
#include <meander/graph/features.hpp>
#include <meander/graph/labels.hpp>
#include <meander/graph/node_table.hpp>
#include <meander/nn/model_file.hpp>

namespace binding {

namespace nb = nanobind;
using namespace meander;

template <class T, std::size_t Dimensions = 1>
using Array = nb::ndarray<const T, nb::ndim<Dimensions>, nb::c_contig, nb::device::cpu>;

template <class T>
std::vector<T> vector_of(const Array<T>& array) {
    return {array.data(), array.data() + array.size()};
}

inline View<const float> view_of(const Array<float, 2>& array) {
    return {array.data(), static_cast<Index>(array.shape(0)), static_cast<Index>(array.shape(1))};
}

inline std::vector<NodePair> pairs_of(const Array<Node>& sources, const Array<Node>& targets) {
    require(sources.size() == targets.size(), "there are ", sources.size(), " sources for ", targets.size(),
            " targets");
    std::vector<NodePair> pairs(sources.size());
    for (std::size_t k = 0; k < pairs.size(); ++k) pairs[k] = {sources(k), targets(k)};
    return pairs;
}

/// A NumPy array that takes over a vector or a matrix, without a copy.
template <class Numbers>
nb::object owning(Numbers numbers) {
    using T = std::remove_pointer_t<decltype(numbers.data())>;
    auto* const kept = new Numbers(std::move(numbers));
    const nb::capsule owner(kept, [](void* memory) noexcept { delete static_cast<Numbers*>(memory); });
    std::vector<std::size_t> shape{static_cast<std::size_t>(kept->size())};
    if constexpr (std::same_as<Numbers, Matrix<float>>)
        shape = {static_cast<std::size_t>(kept->rows()), static_cast<std::size_t>(kept->cols())};
    return nb::cast(nb::ndarray<nb::numpy, T>(kept->data(), shape.size(), shape.data(), owner));
}

/// Each pair as a row of three 32-bit numbers, of which the last is a float.
inline nb::object owning(std::vector<ScoredPair> pairs) {
    static_assert(sizeof(ScoredPair) == 3 * sizeof(Node));
    auto* const kept = new std::vector(std::move(pairs));
    const nb::capsule owner(kept, [](void* memory) noexcept { delete static_cast<std::vector<ScoredPair>*>(memory); });
    return nb::cast(nb::ndarray<nb::numpy, Node>(kept->data(), {kept->size(), 3}, owner));
}

/// Names are bytes. Those that are no UTF-8 survive as in Python's file names.
inline nb::object text(const std::string& bytes) {
    return nb::steal(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "surrogateescape"));
}

inline std::string bytes_of(nb::handle string) {
    const auto bytes =
        nb::steal<nb::bytes>(PyUnicode_AsEncodedString(nb::str(string).ptr(), "utf-8", "surrogateescape"));
    if (!bytes.is_valid()) throw nb::python_error();
    return {bytes.c_str(), bytes.size()};
}

template <std::ranges::range Strings>
nb::list texts(const Strings& strings) {
    nb::list list;
    for (const std::string& each : strings) list.append(text(each));
    return list;
}

inline std::vector<std::string> strings_of(nb::handle items) {
    std::vector<std::string> strings;
    for (const nb::handle each : items) strings.push_back(bytes_of(each));
    return strings;
}

inline Source source_of(const nb::bytes& bytes, std::string name) {
    return {std::move(name), {bytes.c_str(), bytes.size()}};
}

template <Storable Model>
nb::bytes stored(const Model& model) {
    const std::string bytes = model_bytes(model);
    return nb::bytes(bytes.data(), bytes.size());
}

template <std::invocable Work>
auto unlocked(const Work& work) {
    const nb::gil_scoped_release release;
    return work();
}

/// A call's keyword arguments, which go into a task's options. One that is None keeps the library's default.
class Keywords {
public:
    explicit Keywords(const nb::dict& given) {
        for (const auto [name, value] : given) {
            if (!value.is_none()) left_[name] = value;
        }
    }

    template <class Field>
    Keywords& take(const char* name, Field& field) {
        known_ += concat(name, ", ");
        if (!left_.contains(name)) return *this;
        const nb::object value = left_.attr("pop")(name);
        if (!assign(value, field)) throw InvalidInput(concat('`', name, "` cannot be ", nb::repr(value).c_str()));
        return *this;
    }

    /// Takes the seed, the threads, the progress callback and the choices, where the options have them, and refuses the
    /// rest.
    template <class Options>
    Options finish(Options options) {
        if constexpr (requires { options.seed; }) take("seed", options.seed);
        if constexpr (requires { options.threads; }) take("threads", options.threads);
        if constexpr (HasChoices<Options>)
            Options::each_choice(options,
                                 [&](std::string_view name, auto& field) { take(std::string(name).c_str(), field); });
        const nb::object show = left_.attr("pop")("progress", nb::none());
        if constexpr (requires { options.progress; }) options.progress = progress(show);
        for (const auto [name, value] : left_)
            throw nb::type_error(
                concat("there is no option '", bytes_of(name), "', only ", known_, "progress").c_str());
        return options;
    }

private:
    template <class T>
    static bool assign(nb::handle value, std::optional<T>& field) {
        return assign(value, field.emplace());
    }

    template <class T>
    static bool assign(nb::handle value, T& field) {
        if constexpr (std::is_enum_v<T>) {
            const std::optional<T> parsed = detail::parse_setting<T>(bytes_of(value));
            field = parsed.value_or(field);
            return parsed.has_value();
        } else {
            return nb::try_cast(value, field);
        }
    }

    /// It also lets Ctrl-C through. It borrows `show`, which the caller's keywords keep alive.
    static ProgressCallback progress(nb::handle show) {
        using Clock = std::chrono::steady_clock;
        return [show, last = std::make_shared<std::optional<Clock::time_point>>()](const Progress& now) {
            if (*last && Clock::now() - **last < std::chrono::milliseconds(50)) return true;
            const nb::gil_scoped_acquire lock;
            if (PyErr_CheckSignals() != 0) throw nb::python_error();
            const bool goes_on = show.is_none() || !show(std::string(now.stage), now.fraction).is(nb::handle(Py_False));
            *last = Clock::now();
            return goes_on;
        };
    }

    nb::dict left_;
    std::string known_;
};

/// As Python's values, so that they can be passed in again.
template <HasChoices Options>
nb::dict choices(const Options& options) {
    nb::dict found;
    Options::each_choice(options, [&]<class T>(std::string_view name, const std::optional<T>& choice) {
        if constexpr (std::is_enum_v<T>) {
            if (choice) found[std::string(name).c_str()] = std::string(name_of(*choice));
        } else {
            if (choice) found[std::string(name).c_str()] = *choice;
        }
    });
    return found;
}

void bind_embedding(nb::module_& module);
void bind_links(nb::module_& module);
void bind_nodes(nb::module_& module);
void bind_sets(nb::module_& module);

}  // namespace binding
