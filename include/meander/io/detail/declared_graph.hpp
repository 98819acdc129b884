/// What the formats share that declare their nodes and directions, where an edge list leaves them to be guessed.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <meander/core/detail/finite.hpp>
#include <meander/core/distinct.hpp>
#include <meander/graph/detail/assemble.hpp>
#include <meander/io/detail/dialect.hpp>
#include <meander/io/graph_file.hpp>
#include <meander/table/detail/column_names.hpp>

namespace meander::detail {

/// Refuses the options that mean nothing in a format without columns.
inline void require_no_columns(const Source& source, const ReadOptions& options, GraphFormat format) {
    const bool has_attributes =
        format == GraphFormat::gml || format == GraphFormat::graphml || format == GraphFormat::gexf;
    const bool has_lines = format == GraphFormat::adjacency_list || format == GraphFormat::sif;
    const bool has_sources = has_lines || format == GraphFormat::matrix_market;
    for (const auto& [given, name] :
         {std::pair{!options.source_column.empty() || !options.target_column.empty(), "source_column"},
          {!options.weight_column.empty() && !has_attributes, "weight_column"},
          {!options.type_column.empty(), "type_column"},
          {!options.timestamp_column.empty(), "timestamp_column"},
          {options.triples, "triples"},
          {options.bipartite == true && !has_sources, "bipartite"},
          {options.table.header.has_value() && !has_lines, "header"},
          {options.table.delimiter.has_value() && !has_lines, "delimiter"}}) {
        refuse(given, name, concat("on ", source.name, ", which is read as ", name_of(format)));
    }
}

class DeclaredGraph {
public:
    DeclaredGraph(const Source& source, const ReadOptions& options, GraphFormat format)
        : source_(source), options_(options), format_(format) {}

    [[nodiscard]] Index size() const { return std::ssize(ids_); }

    /// Nodes named 1 to `count`.
    void add_numbered_nodes(Index count) {
        require_graph_size(2 * static_cast<double>(count), 0);
        for (Index number = 1; number <= count; ++number) ids_.push_back(concat(number));
    }

    /// The node in a column of a row that numbers them from 1.
    [[nodiscard]] Node numbered(const RowReader& row, Index column) const {
        const Index number = row.whole_number(column, "node");
        if (number < 1 || number > size()) row.fail("the node ", number, " is not among those from 1 to ", size());
        return static_cast<Node>(number - 1);
    }

    Node add_node(std::string_view id) {
        if (id.empty()) source_.fail("has a node without an id");
        require_index_range(static_cast<double>(size()), "nodes");
        if (!numbers_.try_emplace(std::string(id), static_cast<Node>(size())).second)
            source_.fail("declares the node ", excerpt(id), " twice");
        ids_.emplace_back(id);
        return static_cast<Node>(size() - 1);
    }

    [[nodiscard]] Node node(std::string_view id) const {
        const auto found = numbers_.find(std::string(id));
        if (found == numbers_.end())
            source_.fail("has an edge to the node ", excerpt(id), ", which it does not declare");
        return found->second;
    }

    void set_label(Node node, std::string_view label) {
        labels_.resize(size());
        labels_[node] = label;
    }

    /// The first nodes are one side.
    void set_sides(Index first_side) { first_side_ = first_side; }

    /// For a format that has only arcs, and lists an edge as two.
    void take_mutual_arcs_as_edges() { mutual_arcs_are_edges_ = true; }

    void add_edge(NodePair pair, std::optional<double> weight, bool directed) {
        // One way round, so that parallel edges add up.
        if (!directed && !mutual_arcs_are_edges_ && pair.source > pair.target) std::swap(pair.source, pair.target);
        (directed ? arcs_ : edges_).add(pair, options_.unweighted ? 1 : weight.value_or(1));
        weighted_ = weighted_ || (weight && !options_.unweighted);
    }

    /// A weight that is text in the file.
    [[nodiscard]] std::optional<double> weight(std::optional<std::string_view> text) const {
        if (!text || options_.unweighted) return std::nullopt;
        const std::vector<std::string_view> words = split(*text, " \t\r\n");
        if (words.empty()) return std::nullopt;
        const double value = words.size() == 1 ? to_number(words[0]).value_or(NAN) : NAN;
        if (!is_finite(value))
            source_.fail("the weight ", excerpt(*text), " is not a finite number; set `unweighted` or `weight_column`");
        return value;
    }

    /// Labels that tell all nodes apart are their names if `labels_are_names`, and otherwise only for display.
    [[nodiscard]] GraphFile finish(bool labels_are_names) && {
        if (!options_.weight_column.empty() && !weighted_)
            source_.fail("has no edge with the attribute ", excerpt(options_.weight_column));
        GraphFile file{.graph = {},
                       .layout = {.format = format_, .weighted = weighted_},
                       .rows = arcs_.size() + edges_.size(),
                       .zero_rows = std::ranges::count(arcs_.weights, 0.0) + std::ranges::count(edges_.weights, 0.0)};
        if (!labels_.empty()) labels_.resize(size());
        if (labels_are_names && !labels_.empty() && std::ranges::count(labels_, "") == 0 &&
            std::ssize(distinct(labels_)) == size())
            ids_ = std::exchange(labels_, {});
        Sides sides;
        if (first_side_ > 0 && options_.bipartite.value_or(true)) {
            sides = {.names = {"first", "second"}, .of_node = std::vector<std::uint8_t>(size(), 1)};
            std::fill_n(sides.of_node.begin(), first_side_, 0);
            file.layout.sides = sides.names;
        }
        const NodeNames names(std::move(ids_), std::move(sides));
        for (Index k = 0; !labels_.empty() && k < names.size(); ++k)
            file.display_names.push_back(std::move(labels_[names.in_order()[k]]));

        const bool has_direction = arcs_.size() > 0 && !(mutual_arcs_are_edges_ && arcs_are_mutual());
        const Direction direction =
            options_.direction.value_or(has_direction ? Direction::directed : Direction::undirected);
        for (Index e = 0; e < edges_.size(); ++e) {
            const auto [u, v] = edges_.pairs[e];
            arcs_.add({u, v}, edges_.weights[e]);
            if (direction == Direction::directed && u != v) arcs_.add({v, u}, edges_.weights[e]);
        }
        if (!weighted_) arcs_.weights.clear();
        file.graph = in_name_order(names, {.edges = std::move(arcs_)}, direction, options_.threads);
        return file;
    }

private:
    [[nodiscard]] bool arcs_are_mutual() const {
        std::array<std::vector<std::pair<NodePair, double>>, 2> ways;
        for (Index e = 0; e < arcs_.size(); ++e) {
            const auto [u, v] = arcs_.pairs[e];
            if (u != v) ways[u < v ? 0 : 1].push_back({{std::min(u, v), std::max(u, v)}, arcs_.weights[e]});
        }
        for (auto& way : ways) std::sort(way.begin(), way.end());
        return ways[0] == ways[1];
    }

    const Source& source_;
    const ReadOptions& options_;
    GraphFormat format_;
    std::vector<std::string> ids_;
    std::vector<std::string> labels_;
    std::unordered_map<std::string, Node> numbers_;
    EdgeList arcs_;
    EdgeList edges_;
    Index first_side_ = 0;
    bool weighted_ = false;
    bool mutual_arcs_are_edges_ = false;
};

}  // namespace meander::detail
