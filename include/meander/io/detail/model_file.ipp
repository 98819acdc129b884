#pragma once

#include <algorithm>
#include <cstdint>

#include <meander/io/model_file.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander::detail {

MEANDER_API ModelWriter::ModelWriter(std::string_view kind, const Choices& choices) {
    for (const auto& [name, value] : choices) set("choice." + name, value);
    set("model", kind);
    set("format_version", model_format_version);
}

MEANDER_API void ModelWriter::add_names(const std::string& name, const NodeNames& names) {
    if (names.size() == 0) return;
    std::vector<std::uint8_t> bytes;
    std::vector<Node> lengths;
    std::vector<std::uint8_t> integers;
    for (Index u = 0; u < names.size(); ++u) {
        bytes.insert(bytes.end(), names[u].begin(), names[u].end());
        lengths.push_back(static_cast<Node>(names[u].size()));
        if (names.typed()) integers.push_back(names.is_integer(u) ? 1 : 0);
    }
    add_any(name + ".bytes", bytes);
    add(name + ".lengths", lengths);
    add_any(name + ".integers", integers);
    add_any(name + ".sides", names.sides().of_node);
    if (names.two_sided()) add_names(name + ".side_names", NodeNames({names.sides().names[0], names.sides().names[1]}));
}

MEANDER_API void ModelWriter::add_edges(const std::string& name, const Graph& graph) {
    const EdgeList edges = graph.edges();
    std::vector<Node> ends;
    for (const auto [source, target] : edges.pairs) ends.insert(ends.end(), {source, target});
    add_any(name + ".ends", ends);
    if (graph.weighted()) add(name + ".weights", edges.weights);
}

MEANDER_API std::string ModelWriter::bytes() const { return to_safetensors(file_); }

MEANDER_API ModelReader::ModelReader(const Source& source)
    : source_{.name = source.name, .bytes = {}}, file_(parse_safetensors(source)) {
    if (has("format_version") && number("format_version") > model_format_version) {
        fail("has format version ", text("format_version"), ", but this release reads up to ", model_format_version,
             "; upgrade meander");
    }
}

MEANDER_API const std::string& ModelReader::text(const std::string& key) const {
    if (!file_.metadata.contains(key)) fail("has no setting '", key, "'");
    return file_.metadata.at(key);
}

MEANDER_API void ModelReader::fail_as_no(std::string_view what) const {
    fail("holds no ", what, has("model") ? concat(", but a model of the kind ", detail::excerpt(text("model"))) : "");
}

MEANDER_API double ModelReader::number(const std::string& key) const {
    const double value = detail::to_number(text(key)).value_or(NAN);
    if (!detail::is_finite(value))
        fail("its setting '", key, "' is ", detail::excerpt(text(key)), ", which is no number");
    return value;
}

MEANDER_API Choices ModelReader::choices() const {
    constexpr std::string_view prefix = "choice.";
    Choices found;
    for (const auto& [key, value] : file_.metadata) {
        if (key.starts_with(prefix)) found[key.substr(prefix.size())] = value;
    }
    return found;
}

MEANDER_API const Tensor& ModelReader::tensor(const std::string& name, const std::vector<Index>& shape) const {
    if (!file_.tensors.contains(name)) fail("has no array '", name, "'");
    const Tensor& found = file_.tensors.at(name);
    used_.insert(name);
    const auto fits = [](Index wanted, Index extent) { return wanted == extent || (wanted < 0 && extent > 0); };
    if (!std::equal(shape.begin(), shape.end(), found.shape.begin(), found.shape.end(), fits)) {
        fail("its array '", name, "' is ", describe(found.shape), ", but should be ", describe(shape));
    }
    return found;
}

MEANDER_API std::vector<std::string> ModelReader::array_names() const {
    std::vector<std::string> found;
    for (const auto& [name, array] : file_.tensors) {
        // PyTorch keeps its counters as integers.
        if (!array.holds_integers()) found.push_back(name);
    }
    return found;
}

MEANDER_API void ModelReader::require_all_used() const {
    for (const std::string& name : array_names()) {
        if (!used_.contains(name) && !name.ends_with(".num_batches_tracked"))
            fail("has the array ", excerpt(name), ", which is no part of the architecture that can be loaded");
    }
}

MEANDER_API NodeNames ModelReader::names(const std::string& name) const {
    std::vector<std::string> found;
    // Up to version 2, a short list had an array for each name, and the bytes of a long one began with a zero.
    while (has(concat(name, '.', found.size()))) {
        const std::vector<std::uint8_t> bytes = any<std::uint8_t>(concat(name, '.', found.size()));
        found.emplace_back(bytes.begin(), bytes.end());
    }
    const std::vector<std::uint8_t> bytes = any<std::uint8_t>(name + ".bytes");
    Index position = !bytes.empty() && number("format_version") < 3 ? 1 : 0;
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
    const std::vector<std::uint8_t> integers = any<std::uint8_t>(name + ".integers", std::ssize(found), 1);
    return {std::move(found), std::move(sides), {integers.begin(), integers.end()}};
}

MEANDER_API NodeNames ModelReader::column_names(const std::string& name, Index width) const {
    const NodeNames found = names(name);
    if (found.size() > 0 && found.size() != width) fail("has ", found.size(), " names for ", width, " features");
    return found;
}

MEANDER_API Graph ModelReader::edges(const std::string& name, const NodeNames& nodes, Direction direction) const {
    const std::vector<Node> ends = any<Node>(name + ".ends", -1, static_cast<double>(nodes.size() - 1));
    EdgeList list{.weights = any<double>(name + ".weights", std::ssize(ends) / 2)};
    for (std::size_t k = 0; k + 1 < ends.size(); k += 2) list.pairs.push_back({ends[k], ends[k + 1]});
    return {nodes, list, direction, 1};
}

MEANDER_API std::string ModelReader::describe(const std::vector<Index>& shape) {
    std::string text;
    for (const Index extent : shape) text += concat(text.empty() ? "" : " x ", extent < 0 ? "any" : concat(extent));
    return text.empty() ? "one number" : text;
}

}  // namespace meander::detail
