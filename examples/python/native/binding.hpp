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
#include <meander/graph/selection.hpp>
#include <meander/io/model_file.hpp>

namespace binding {

namespace nb = nanobind;
using namespace meander;

template <class T, std::size_t Dimensions = 1>
using Array = nb::ndarray<const T, nb::ndim<Dimensions>, nb::c_contig, nb::device::cpu>;

template <class T>
std::vector<T> vector_of(const Array<T>& array) {
    return std::vector<T>(array.data(), array.data() + array.size());
}

template <class T>
std::vector<T> vector_in(nb::handle array) {
    return vector_of(nb::cast<Array<T>>(array));
}

inline Eigen::Map<const SparseMatrix> sparse_of(Index cols, const Array<Node>& offsets, const Array<Node>& columns,
                                                const Array<double>& values) {
    return {static_cast<Index>(offsets.size()) - 1,
            cols,
            static_cast<Index>(values.size()),
            offsets.data(),
            columns.data(),
            values.data()};
}

inline View<const float> view_of(const Array<float, 2>& array) {
    return {array.data(), static_cast<Index>(array.shape(0)), static_cast<Index>(array.shape(1))};
}

inline std::vector<NodePair> pairs_of(const Array<Node>& sources, const Array<Node>& targets) {
    if (sources.size() != targets.size()) throw InvalidInput("each source needs a target");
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

/// A path, or a table in memory, which messages call `name`.
Source source_in(nb::handle given, const char* name);

template <Storable Model>
nb::bytes stored(const Model& model) {
    const std::string bytes = model_bytes(model);
    return nb::bytes(bytes.data(), bytes.size());
}

/// Lets Ctrl-C through, and calls `show` unless that is None. It borrows `show`, which the caller's keywords keep
/// alive.
ProgressCallback progress_to(nb::handle show);

/// Runs the work without the GIL, where it can be cancelled.
template <std::invocable Work>
auto unlocked(const Work& work, const ProgressCallback& progress = progress_to(nb::handle(Py_None))) {
    const nb::gil_scoped_release release;
    const ProgressScope scope(progress);
    return work();
}

/// A call's keyword arguments, which go into a task's options. One that is None keeps the library's default.
class Keywords {
public:
    explicit Keywords(const nb::dict& given);

    /// For data, such as a list of nodes, which the library does not declare as an option.
    template <std::default_initializable Field>
    Keywords& take(const char* name, Field& field) {
        const nb::object value = pop(name);
        if (!value.is_none() && !nb::try_cast(value, field))
            throw InvalidInput(std::string("`") + name + "` cannot be " + nb::repr(value).c_str());
        return *this;
    }

    Keywords& take(const char* name, NodeSelection& nodes);
    Keywords& take(const OptionFields& fields);

    /// Takes the declared options, the seed, the threads and the progress callback, and refuses the rest.
    template <std::copy_constructible Options>
    Options finish(Options options) {
        if constexpr (DeclaredOptions<Options>) take(options.declared());
        if constexpr (requires { options.seed; }) take({{options.seed, seed_option}});
        if constexpr (requires { options.threads; }) take({{options.threads, threads_option}});
        const nb::object show = pop("progress");
        if constexpr (requires { options.progress; }) options.progress = progress_to(show);
        refuse_rest();
        return options;
    }

    /// Calls task(options) as unlocked() does.
    template <std::copy_constructible Options, std::invocable<const Options&> Task>
    auto run(Options request, const Task& task) {
        const Options options = finish(std::move(request));
        return unlocked([&] { return task(options); }, options.progress);
    }

private:
    nb::object pop(const std::string& name);
    void refuse_rest() const;

    nb::dict left_;
    std::string known_;
};

/// As Python's values, so that they can be passed in again.
nb::dict choices(const OptionFields& fields);

void bind_keywords(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_graphs(nb::module_& module);
void bind_attributes(nb::module_& module);
void bind_embedding(nb::module_& module);
void bind_links(nb::module_& module);
void bind_nodes(nb::module_& module);
void bind_sets(nb::module_& module);

}  // namespace binding
