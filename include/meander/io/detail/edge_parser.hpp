/// Parses the rows of an edge list by its layout.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <meander/io/detail/edge_layout.hpp>
#include <meander/io/detail/name_table.hpp>
#include <meander/io/output_file.hpp>
#include <meander/io/table_format.hpp>

namespace meander::detail {

/// The weight in a dictionary such as {'weight': 2.5}, which NetworkX writes; 1 if it has none.
inline std::string_view weight_in_dictionary(std::string_view dictionary) {
    constexpr std::string_view key = "'weight': ";
    const std::size_t found = dictionary.find(key);
    if (found == std::string_view::npos) return "1";
    std::string_view value = dictionary.substr(found + key.size());
    value = value.substr(0, value.find_first_of(",})"));
    return value.substr(value.find('(') + 1);  // NumPy's scalars print as np.float64(2.5).
}

/// The second step of reading an edge list: its rows, by a layout.
class EdgeParser {
public:
    EdgeParser(const TableReader& table, const GraphLayout& layout, const ReadOptions& options)
        : source_(layout.source_column),
          target_(layout.target_column),
          weight_(layout.weight_column),
          lone_nodes_(!layout.sides && table.header().size() < 3 && layout.type_column < 0 &&
                      layout.timestamp_column < 0) {
        // Where the first row has nothing beyond its nodes, a longer one would lose a weight or a part of a name.
        const Index width = std::max({source_ + 1, target_ + 1, layout.type_column + 1, layout.timestamp_column + 1,
                                      std::ssize(table.header())});
        if (weight_ < 0 && !options.unweighted && options.source_column.empty() && table.width() <= width)
            widest_ = width;
        if (layout.header.empty() && options.source_column.empty())
            advice_ = "; if a row lists a node's neighbours, set `format = adjlist`";
        if (weight_ >= 0) spelling_ = NumberSpelling(EdgeSample(table)[weight_].values, table.decimal_hint());
    }

    /// Calls visit(source, target, weight), with the weight 0 for an isolated node.
    template <std::invocable<std::string_view, std::string_view, double> Visit>
    void for_each_edge(RowReader& rows, const Visit& visit) const {
        while (rows.next()) {
            const std::string_view source = rows[source_];
            const std::string_view target = rows[target_];
            if (source.empty() || target.empty()) {
                rows.fail("an edge needs two nodes, but this row has only ", excerpt(source.empty() ? target : source),
                          "; if the fields were split wrongly, set `delimiter`", advice_);
            }
            if (weight_ >= 0) {
                visit(source, target, weight_in(rows));
            } else if (lone_nodes_ && marks_isolated_node(rows)) {
                visit(source, target, 0);
            } else if (rows.size() <= widest_) {
                visit(source, target, 1);
            } else {
                rows.fail(
                    "this row has ", rows.size(), " fields, but the first has ", widest_, advice_,
                    "; otherwise give every row a weight, quote names that hold the delimiter, or set `unweighted`");
            }
        }
    }

    [[nodiscard]] double weight_in(const RowReader& row) const {
        const std::string_view field = row[weight_];
        if (field.empty())
            row.fail("the weight is missing", advice_, advice_.empty() ? "; " : "; otherwise ",
                     "give every row a weight, or set `unweighted`");
        if (const std::optional<double> plain = spelling_.decimal_mark() == '.' ? to_number(field) : std::nullopt;
            plain && is_finite(*plain))
            return *plain;
        if (spelling_.decimal_mark() != 0) {
            if (const std::optional<double> weight = spelling_(field)) return *weight;
        }
        if (const std::optional<bool> truth = to_number(field) ? std::nullopt : to_truth(field)) return *truth ? 1 : 0;
        return row.number(field.starts_with('{') ? weight_in_dictionary(field) : field, "weight",
                          "; quote names that hold the delimiter, or if the nodes are in the columns before this one "
                          "and it holds no weights, set `unweighted` or `weight_column`");
    }

private:
    NumberSpelling spelling_;
    Index source_;
    Index target_;
    Index weight_;
    bool lone_nodes_;
    Index widest_ = std::numeric_limits<Index>::max();
    std::string_view advice_;
};

}  // namespace meander::detail
