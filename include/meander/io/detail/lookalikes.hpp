/// Files that parse as edge lists, but would give another graph than was meant. Each is refused with its likely cause,
/// and the option that settles it.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <meander/io/detail/table_reader.hpp>
#include <meander/io/graph_file.hpp>

namespace meander::detail {

/// An isolated node is written as an edge of weight 0 to itself, even among edges without weights.
inline bool marks_isolated_node(const RowReader& row) { return row.size() == 3 && row[2] == "0" && row[0] == row[1]; }

/// A few thousand rows from all over a table, since the top of a sorted file is not typical.
class EdgeSample {
public:
    explicit EdgeSample(const TableReader& table) : pieces_(table.pieces(16)), rows_each_(4096 / std::ssize(pieces_)) {
        for (RowReader rows : pieces_) {
            for (Index count = 0; count < rows_each_ && rows.next(); ++count) {
                if (!marks_isolated_node(rows)) ++widths_[rows.size()];
            }
        }
        RowReader rows = table.rows();
        while (rows.next() && marks_isolated_node(rows)) {
        }
        width_ = widths_.empty() ? 2 : rows.size();
        columns_ = std::max(std::ssize(table.header()), widths_.empty() ? 2 : widths_.rbegin()->first);
    }

    /// Of the first edge.
    [[nodiscard]] Index width() const { return width_; }
    /// Of the widest row, or the header.
    [[nodiscard]] Index columns() const { return columns_; }
    [[nodiscard]] Index different_widths() const { return std::ssize(widths_); }

    [[nodiscard]] const ColumnCensus& operator[](Index column) const {
        return censuses_.try_emplace(column, pieces_, column, rows_each_).first->second;
    }

    /// Whether a column of numbers never falls, while the pairs before it recur, as in a log of contacts. A list that
    /// is sorted by weight has each pair once.
    [[nodiscard]] bool is_clock(Index column) const {
        constexpr Index enough_ticks = 32;
        std::vector<std::string> pairs;
        double now = 0;
        for (RowReader rows : pieces_) {
            for (Index count = 0; count < rows_each_ && rows.next(); ++count) {
                const double time = to_number(rows[column]).value_or(-1);
                if (time < std::exchange(now, time)) return false;
                pairs.push_back(concat(rows[column - 2], '\n', rows[column - 1]));
            }
        }
        return (*this)[column].different() >= enough_ticks && 20 * distinct(pairs).size() < 19 * pairs.size();
    }

private:
    std::vector<RowReader> pieces_;
    Index rows_each_;
    std::map<Index, Index> widths_;
    Index width_ = 0;
    Index columns_ = 0;
    mutable std::map<Index, ColumnCensus> censuses_;
};

[[noreturn]] inline void ask_for_weights(const TableReader& table, Index column, std::string_view doubt) {
    table.source().fail(table.describe(column), ' ', doubt, "; set `weight_column = ", column + 1,
                        "` or another to read weights, or `unweighted` for none");
}

[[noreturn]] inline void ask_for_sides(const Source& source, std::string_view columns) {
    source.fail(columns, " may number two kinds of node separately, as with users and items; say so with ",
                "`bipartite = true`, or that equal ids are one node with `bipartite = false`");
}

/// A first line of "edges", "nodes edges" or "rows columns edges".
inline void reject_count_line(const TableReader& table, const EdgeSample& sample) {
    RowReader rows = table.rows();
    if (!rows.next() || rows.size() > 3 || !std::ranges::all_of(rows.fields(), is_digits)) return;
    const RowReader first = rows;
    const double last = to_number(first[first.size() - 1]).value_or(0);
    double nodes = 0;
    for (Index k = 0; k + 1 < first.size(); ++k) nodes = std::max(nodes, to_number(first[k]).value_or(0));
    if (first.size() == 1) {
        // In an adjacency list, it is a node without edges.
        if (sample.different_widths() != 2) return;
    } else {
        // Every row takes four bytes, and few take two hundred, so most files need not be counted.
        const auto bytes = static_cast<double>(rows.after_this_row().size());
        if (last < 3 || 2 * last > bytes + 4 || 400 * last < bytes) return;
        double count = 0;
        double largest = 0;
        for (; rows.next() && largest <= nodes; ++count)
            largest = std::max({largest, to_number(rows[0]).value_or(0), to_number(rows[1]).value_or(0)});
        if (largest > nodes || (count != last && count != 2 * last && 2 * count != last) ||
            (count != last && nodes > largest + 1))
            return;
    }
    first.fail("this line seems to count the nodes or the edges; skip it with `header = true`, or keep it as an edge ",
               "with `header = false`");
}

/// An adjacency matrix, or the two long rows of an edge index, has no more rows than columns.
inline bool is_matrix(const TableReader& table) {
    constexpr Index fewest_columns = 10;
    if (table.width() < fewest_columns) return false;
    RowReader rows = table.rows();
    for (Index count = 0; rows.next(); ++count) {
        if (count > table.width() || !std::all_of(rows.fields().begin() + 1, rows.fields().end(), is_numeric))
            return false;
    }
    return true;
}

/// A labelled adjacency matrix, however small, has the names of its columns down its side.
inline void reject_labelled_matrix(const TableReader& table) {
    RowReader rows = table.rows();
    std::vector<std::string> top = table.header();
    if (top.empty() && rows.next()) top.assign(rows.fields().begin(), rows.fields().end());
    std::vector<std::string> side;
    while (side.size() <= top.size() && rows.next()) {
        if (rows.size() < 3 || !std::all_of(rows.fields().begin() + 1, rows.fields().end(), is_numeric)) return;
        side.emplace_back(rows[0]);
    }
    // The corner may have a word or not. Two numbered rows are as likely two edges.
    if (side.size() < 2 || side.size() > top.size() || side.size() + 1 < top.size() ||
        (is_numeric(side[0]) && (side.size() == 2 || table.header().empty())) ||
        !std::equal(side.rbegin(), side.rend(), top.rbegin()))
        return;
    table.source().fail(
        "has the same names along its top and its side, as an adjacency matrix does; give one edge on each ",
        "row, or save it as Matrix Market; if the rows are edges, set `source_column` and `target_column`");
}

/// Each row is a different node, followed by a varying number of others, or by many.
inline bool is_adjacency_list(const EdgeSample& sample) {
    if (sample.columns() < 4 && sample.different_widths() < 3) return false;
    const auto holds_nodes = [&](const ColumnCensus& column) {
        if (!sample[0].integers()) return column.shared_with(sample[0]) + column.shared_with(sample[1]) > 0;
        return column.integers() && sample[1].integers() &&
               column.numbers.back() <= 2 * std::max(sample[0].numbers.back(), sample[1].numbers.back()) + 8;
    };
    const Index last = std::min<Index>(sample.columns() - 1, 3);
    if (10 * sample[0].different() < 9 * sample[0].filled || !holds_nodes(sample[last])) return false;
    return sample.different_widths() > 1 ||
           (sample[0].identifies() && holds_nodes(sample[2]) && 4 * sample[2].different() > sample[1].different() &&
            4 * sample[last].different() > sample[1].different());
}

/// Whether the outer two of three columns are alike, and the middle one has a few values of another kind.
inline bool are_triples(const ColumnCensus& head, const ColumnCensus& relation, const ColumnCensus& tail) {
    if (tail.filled == 0 || head.numeric() != tail.numeric() || tail.has_fractions() ||
        relation.different() >= tail.different())
        return false;
    if (!relation.numeric()) {
        return relation.shared_with(head) == 0 &&
               (head.shared_with(tail) > 0 || 2 * relation.different() <= tail.different());
    }
    if (!head.integers() || !relation.integers() || !tail.integers() || tail.different() < 16) return false;
    const auto [low, high] = std::minmax(head.numbers.back(), tail.numbers.back());
    return high < 1.25 * low && 4 * relation.numbers.back() < low && 2 * relation.different() < tail.different();
}

/// Row numbers, before two columns of far fewer nodes. A weighted tree can count its rows too, but then its weights
/// are unlike its nodes.
inline bool are_numbered_rows(const TableReader& table, const EdgeSample& sample) {
    if (!sample[0].identifies() || !sample[1].integers() || !sample[2].integers()) return false;
    if (!table.counts_rows(0) && !table.counts_rows(1)) return false;
    const auto [low, high] = std::minmax(sample[1].numbers.back(), sample[2].numbers.back());
    return low >= 16 && high < 1.25 * low && sample[1].different() < sample[1].filled &&
           sample[2].different() < sample[2].filled && high < 0.8 * static_cast<double>(table.census(0).filled);
}

/// Whether all are Unix times in some unit, dates such as 20240131, or years.
inline bool are_times(const ColumnCensus& column) {
    if (!column.numeric()) return false;
    // A few records in any export have the time zero.
    const double low = column.numbers[column.numbers.size() / 20];
    const double high = column.numbers.back();
    for (const double unit : {1.0, 1e3, 1e6, 1e9}) {
        if (low >= 3e8 * unit && high <= 4e9 * unit) return true;
    }
    return column.integers() && ((low >= 1800 && high <= 2100) || (low >= 19000101 && high <= 21001231));
}

/// For a table in which nothing says that the nodes are in the columns `source` and `target`.
inline void reject_other_shapes(const TableReader& table, const EdgeSample& sample, Index source, Index target) {
    const Source& file = table.source();
    const auto all_have = [&](Index column, bool first, char mark) {
        const auto has = [&](const std::string& field) { return (first ? field.front() : field.back()) == mark; };
        return sample[column].filled > 0 && std::ranges::all_of(sample[column].values, has);
    };
    if ((all_have(source, true, '(') && all_have(sample.columns() - 1, false, ')')) ||
        (all_have(source, true, '[') && !all_have(source, false, ']') && all_have(sample.columns() - 1, false, ']')))
        file.fail("the rows look like printed tuples, whose brackets would become parts of names; remove them");
    if (sample.columns() <= target + 1) return;
    if (source == 0 && table.header().empty() && are_times(sample[0]) && sample[0].numbers.back() > 1e6 &&
        !are_times(sample[1]) && !are_times(sample[2]))
        file.fail(
            "the first column looks like times; say which hold the nodes with `source_column` and `target_column`");
    const std::string as_edges =
        concat("if the rows are edges, set `source_column = ", source + 1, "` and `target_column = ", target + 1, '`');
    for (Index column = target + 2; table.dialect().delimiter == ' ' && column < std::min<Index>(sample.columns(), 12);
         ++column) {
        // NetworkX's attributes follow the two nodes.
        if (std::ranges::any_of(sample[column].values,
                                [](const std::string& field) { return field == "{}" || field.starts_with("{'"); }))
            file.fail("some names hold spaces, which also separate the fields; save it with tabs or commas");
    }
    if (is_matrix(table)) {
        file.fail("rows of ", table.width(), " numbers look like a matrix; give one edge on each row, or save it as ",
                  "Matrix Market; ", as_edges);
    }
    if (are_triples(sample[source], sample[target], sample[target + 1])) {
        if (table.header().empty() && sample.different_widths() > 1)
            file.fail("the rows look like a node, a relation and several nodes; set `format = sif`, or ", as_edges);
        file.fail("the rows look like a head, a relation and a tail; set `triples`, or `source_column = ", source + 1,
                  "` and `target_column = ", target + 2, "`, or ", as_edges);
    }
    if (table.header().empty() && is_adjacency_list(sample))
        file.fail("the rows look like a node and its neighbours; set `format = adjlist`, or ", as_edges);
    if (source == 0 && are_numbered_rows(table, sample)) {
        file.fail(
            "the first column counts the rows, as an index does; set `source_column = 2` and `target_column = 3`, or ",
            as_edges);
    }
}

inline bool are_ports(const ColumnCensus& column) {
    const auto well_known = [](double number) {
        return among(concat(number), " 21 22 25 53 80 123 443 445 3389 8080 ");
    };
    return column.integers() && column.has("443") &&
           2 * std::ranges::count_if(column.numbers, well_known) > column.filled;
}

/// For a column that would be the weights by its place alone.
inline void reject_false_weights(const TableReader& table, const EdgeSample& sample, Index column) {
    const ColumnCensus& values = sample[column];
    if (are_times(values) || sample.is_clock(column)) ask_for_weights(table, column, "looks like times, not weights");
    if (are_ports(values)) ask_for_weights(table, column, "looks like ports, not weights");
    if (sample.columns() > column + 1 && 2 * std::ranges::count(values.numbers, 0.0) > values.filled)
        ask_for_weights(table, column, "is mostly zero, so as the weights it would drop most edges");
}

/// Where names start with # or %, as hashtags do, an edge can pass for a comment.
inline void reject_commented_edges(const TableReader& table, const GraphLayout& layout,
                                   const std::vector<RowReader>& pieces, const NodeNames& names) {
    const auto marked = [](std::string_view name) {
        return name.size() > 1 && (name[0] == '#' || name[0] == '%') && name.find_first_of(" \t#%", 1) != 1;
    };
    const bool any_marked = std::any_of(names.begin(), names.end(), marked);
    Dialect plain = table.dialect();
    plain.quotes = plain.comments = false;
    for (const RowReader& piece : pieces) {
        for (const std::string_view comment : piece.comments()) {
            RowReader row(table.source(), comment, plain);
            if (!row.next() || row.size() < 2 || !marked(row[0])) continue;
            // An edge that was commented out starts with a node or a number.
            const bool hashtag = layout.source_column == 0 && row.size() == table.width() &&
                                 names.contains(row[layout.target_column]) && !names.contains(row[0].substr(1)) &&
                                 !is_numeric(row[0].substr(1));
            if (any_marked || hashtag) {
                row.fail("this may be a comment, or an edge of the node ", excerpt(row[0]),
                         "; say which with `comments = true` or `comments = false`");
            }
        }
    }
}

/// A header of unknown words above names of text shows only as the one pair that is joined to nothing else.
inline void reject_likely_header(const TableReader& table, const GraphLayout& layout, const Graph& graph) {
    RowReader first = table.rows();
    if (graph.size() < 8 || !first.next() || layout.weighted) return;
    for (const std::string_view name : first.fields()) {
        if (name.find_first_of("0123456789") != std::string_view::npos) return;
    }
    std::vector<Index> ends(graph.size());
    const std::vector<NodePair> pairs = graph.edges().pairs;
    for (const auto [u, v] : pairs) {
        ++ends[u];
        ++ends[v];
    }
    const auto lone = [&](NodePair pair) { return ends[pair.source] == 1 && ends[pair.target] == 1; };
    const std::string_view source = first[layout.source_column];
    const std::string_view target = first[layout.target_column];
    if (lone({graph.names().find(source, 0).value_or(0),
              graph.names().find(target, layout.sides ? 1 : 0).value_or(0)}) &&
        std::count_if(pairs.begin(), pairs.end(), lone) == 1) {
        first.fail(excerpt(source), " and ", excerpt(target),
                   " occur nowhere else, so this may be a header or an edge; ",
                   "say which with `header = true` or `header = false`");
    }
}

/// Rows both ways with other weights are no undirected edge, if the header speaks of directions or of amounts.
inline void reject_lost_directions(const Source& source, const GraphLayout& layout, const NodeNames& names,
                                   std::span<const EdgeList> lists, Workspace& workspace) {
    if (layout.weight_column < 0 || layout.weight_column >= std::ssize(layout.header)) return;
    const ColumnName from(layout.header[layout.source_column]);
    const ColumnName weight(layout.header[layout.weight_column]);
    const bool leads = from.role() == Role::source && !among(from.stem(), " source src from ");
    if (!leads && !weight.words.empty() && among(weight.words.back(), vocabulary::strength)) return;
    const Graph arcs(names, lists, Direction::directed, workspace);
    for (Node u = 0; u < arcs.size(); ++u) {
        for (std::size_t k = 0; k < arcs.neighbors(u).size(); ++k) {
            const Node v = arcs.neighbors(u)[k];
            const double back = arcs.weight(v, u);
            if (back == 0 || std::abs(back - arcs.weights(u)[k]) <= 1e-6 * std::abs(back)) continue;
            source.fail("the pair ", arcs.describe({u, v}), " has ", arcs.weights(u)[k], " one way and ", back,
                        " the other; set `direction = directed`, or `direction = undirected` for their mean");
        }
    }
}

/// Users and items that are both numbered from the start end at different numbers, and now and then meet by chance.
/// In a graph of one kind, the columns end together, or there are no self-loops, or each row is ordered.
inline void reject_separate_numberings(const Source& source, const NodeNames& names, std::span<const EdgeList> lists) {
    constexpr Index enough_rows = 1000;
    std::array<Node, 2> last{};
    Index rows = 0;
    Index descending = 0;
    Index loops = 0;
    for (const EdgeList& list : lists) {
        for (Index e = 0; e < list.size(); ++e) {
            const auto [u, v] = list.pairs[e];
            last = {std::max(last[0], u), std::max(last[1], v)};
            descending += u > v ? 1 : 0;
            loops += u == v && list.weight(e) != 0 ? 1 : 0;
        }
        rows += list.size();
    }
    const auto [low, high] = std::minmax(last[0], last[1]);
    if (rows >= enough_rows && loops > 0 && high > 1.2 * low &&
        50 * std::min(descending, rows - descending - loops) > rows && is_digits(names[high]))
        ask_for_sides(
            source, concat("the sources end at ", names[last[0]], " and the targets at ", names[last[1]], ", so they"));
}

}  // namespace meander::detail
