#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <meander/io/detail/dialect.hpp>
#include <meander/io/detail/table_reader.hpp>
#include <meander/io/tu.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {
namespace detail {

/// Calls visit(row) for each row of a file without a header.
inline void for_each_row(const Source& source, FunctionRef<void(const RowReader&)> visit) {
    const std::string_view text = text_of(source);
    for (RowReader rows(source, text, detect_dialect(text, std::nullopt, true)); rows.next();) visit(rows);
}

inline int integer_at(const RowReader& row, Index column, std::string_view what) {
    // A spreadsheet may keep the space after the comma within its quotes.
    const std::string_view field = row[column].substr(row[column].starts_with(' ') ? 1 : 0);
    const double value = row.number(field, what);
    if (value != std::floor(value) || std::abs(value) > std::numeric_limits<int>::max())
        row.fail("the ", what, ' ', excerpt(row[column]), " is not a whole number in range");
    return static_cast<int>(value);
}

inline std::vector<Label> label_column(const Source& source, Index expected, std::string_view things) {
    std::vector<Label> labels;
    for_each_row(source, [&](const RowReader& row) {
        if (row.size() > 1) row.fail("has ", row.size(), " labels, but only one is supported");
        labels.push_back(integer_at(row, 0, "label"));
    });
    if (std::ssize(labels) != expected) {
        source.fail("has ", labels.size(), " labels, but the set has ", expected, ' ', things,
                    "; is one of them cut short?");
    }
    return labels;
}

/// The format has no counts, so a file of edges that is cut short shows only by what it lacks.
inline void require_whole(const Source& source, const std::vector<LabelledGraph>& graphs,
                          const std::vector<std::vector<NodePair>>& arcs) {
    const auto in_both_directions = [&](std::size_t g) {
        const auto ascending = std::ranges::count_if(arcs[g], [](NodePair arc) { return arc.source < arc.target; });
        return ascending >= graphs[g].edge_count() && std::ssize(arcs[g]) - ascending >= graphs[g].edge_count();
    };
    std::size_t end = graphs.size();
    Index bare_nodes = 0;
    for (; end > 0 && arcs[end - 1].empty(); --end) bare_nodes += graphs[end - 1].size() - 1;
    bool symmetric = end > 1;
    bool any_bare = false;
    for (std::size_t g = 0; g + 1 < end; ++g) {
        symmetric = symmetric && in_both_directions(g);
        any_bare = any_bare || (arcs[g].empty() && graphs[g].size() > 1);
    }
    if (symmetric && !in_both_directions(end - 1))
        source.fail("is cut short: some edges of graph ", end, " have only one of their two directions");
    if (bare_nodes >= 4 && !any_bare) source.fail("is cut short: it has no edges for graph ", end + 1, " and on");
}

}  // namespace detail

MEANDER_API GraphSet parse_tu(const TuSources& sources) {
    struct Place {
        Node graph;
        Node node;
    };
    std::vector<Place> places;
    std::vector<std::vector<Label>> labels;
    detail::for_each_row(sources.graph_indicator, [&](const detail::RowReader& row) {
        const int id = detail::integer_at(row, 0, "graph");
        if (id < 1 || id > std::ssize(labels) + 1)
            row.fail("graph ", id, " follows graph ", labels.size(), ", but they must be numbered from 1 without gaps");
        if (id > std::ssize(labels)) labels.emplace_back();
        places.push_back({id - 1, static_cast<Node>(labels[id - 1].size())});
        labels[id - 1].push_back(0);
    });
    if (places.empty()) sources.graph_indicator.fail("has no nodes");
    if (sources.node_labels) {
        const std::vector<Label> column = detail::label_column(*sources.node_labels, std::ssize(places), "nodes");
        for (std::size_t k = 0; k < places.size(); ++k) labels[places[k].graph][places[k].node] = column[k];
    }

    std::vector<std::vector<NodePair>> arcs(labels.size());
    // For each row, its graph; -1 for a self-loop.
    std::vector<Node> owners;
    detail::for_each_row(sources.edges, [&](const detail::RowReader& row) {
        const auto place_at = [&](Index column) {
            const int id = detail::integer_at(row, column, "node");
            if (id < 1 || id > std::ssize(places))
                row.fail("there is no node ", id, "; the graph indicator has 1 to ", places.size());
            return places[id - 1];
        };
        const Place u = place_at(0);
        const Place v = place_at(1);
        if (u.graph != v.graph) row.fail("the edge joins graph ", u.graph + 1, " to graph ", v.graph + 1);
        if (u.node != v.node) arcs[u.graph].push_back({u.node, v.node});
        owners.push_back(u.node != v.node ? u.graph : -1);
    });

    std::vector<std::vector<Label>> arc_labels(labels.size());
    if (sources.edge_labels) {
        const std::vector<Label> column =
            detail::label_column(*sources.edge_labels, std::ssize(owners), "rows of edges");
        for (std::size_t k = 0; k < owners.size(); ++k) {
            if (owners[k] >= 0) arc_labels[owners[k]].push_back(column[k]);
        }
    }

    GraphSet set{.lacks_node_labels = !sources.node_labels, .lacks_edge_labels = !sources.edge_labels};
    for (std::size_t g = 0; g < labels.size(); ++g) {
        try {
            set.graphs.emplace_back(std::move(labels[g]), arcs[g], arc_labels[g]);
        } catch (const InvalidInput& error) {
            sources.edge_labels.value_or(sources.edges)
                .fail("in graph ", g + 1, ", counting its nodes from 0, ", error.what());
        }
    }
    detail::require_whole(sources.edges, set.graphs, arcs);
    if (sources.graph_labels) set.classes = detail::label_column(*sources.graph_labels, std::ssize(labels), "graphs");
    return set;
}

MEANDER_API GraphSet read_tu(const std::filesystem::path& folder) {
    constexpr std::string_view suffix = "_A.txt";
    std::vector<std::string> stems;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        const std::string path = entry.path().string();
        if (path.ends_with(suffix) && !entry.path().filename().string().starts_with("._"))
            stems.push_back(path.substr(0, path.size() - suffix.size()));
    }
    if (error) throw FileError(detail::concat("cannot read the folder ", folder.string(), ": ", error.message()));
    if (stems.empty() && is_directory(folder / "raw")) return read_tu(folder / "raw");
    if (stems.size() != 1)
        throw FileError(
            detail::concat(folder.string(), " has ", stems.size(), " files named NAME_A.txt, but needs one"));
    const auto if_present = [&](const char* ending) {
        return std::filesystem::exists(stems[0] + ending) ? std::optional(read_source(stems[0] + ending))
                                                          : std::nullopt;
    };
    return parse_tu({.edges = read_source(stems[0] + "_A.txt"),
                     .graph_indicator = read_source(stems[0] + "_graph_indicator.txt"),
                     .node_labels = if_present("_node_labels.txt"),
                     .graph_labels = if_present("_graph_labels.txt"),
                     .edge_labels = if_present("_edge_labels.txt")});
}

MEANDER_API LabelNames parse_label_names(const Source& source) {
    const detail::TableReader table(source, {.header = false});
    LabelNames names;
    for (auto rows = table.rows(); rows.next();) {
        const double label = detail::to_number(rows[0]).value_or(NAN);
        if (label != std::round(label) || std::abs(label) > 2e9 || rows.size() < 2) continue;
        std::string name(rows[rows.size() - 1]);
        for (Index j = rows.size() - 2; j > 0 && table.dialect().delimiter == ' '; --j)
            name = detail::concat(rows[j], ' ', name);
        names.try_emplace(static_cast<Label>(label), name);
    }
    if (names.empty()) source.fail("names no label; each row needs a node label's number, and then its name");
    return names;
}

}  // namespace meander
